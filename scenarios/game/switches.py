"""The environment variables that configure the mod."""

PREFIX = "KH2COOP_"

# What the player package sets, for games and runtimes alike.
PLAYER_DEFAULTS = {
    PREFIX + name: value
    for name, value in {
        "ENEMY_MIRROR": "1",
        "ENEMY_POPULATION": "1",
        "ENEMY_TARGET_ALL": "1",
        "FRIENDLY_FIRE": "1",
        "EVENT_HOLD_PRODUCER": "1",
        "EVENT_HOLD_CONTROL": "1",
        "DOWNED_SPIKE": "1",
        "REVIVE_PROMPT": "1",
        "ENEMY_POPULATION_SPAWN": "0",
        "ENEMY_TARGET_REMOTE": "0",
        "ORDINARY_LIFECYCLE_EXPERIMENTAL": "0",
        "COOP_DIFFICULTY": "normal",
    }.items()
}
REVIVE_POLICY = PREFIX + "REVIVE_POLICY"
PROFILE = PREFIX + "PROFILE"
DOWNED_SPIKE = PREFIX + "DOWNED_SPIKE"
DOWNED_FIXTURE = PREFIX + "DOWNED_SPIKE_FIXTURE"
COMBAT_ADMISSION = PREFIX + "COMBAT_ADMISSION"
COMBAT_ADMISSION_ACK = PREFIX + "COMBAT_ADMISSION_ACK"

GAME_BUILD = "1.0.0.10-steam-global"
