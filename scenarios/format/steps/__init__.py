"""The steps, a file per family. Importing this package enlists them all."""

from scenarios.format.steps import (
    combat,
    control,
    downing,
    evidence,
    games,
    ledgers,
    movement,
    piloting,
    sync,
)

FAMILIES = (games, control, movement, combat, evidence, sync, downing, ledgers, piloting)

# Steps of the existing format that are refused by name.
UNSUPPORTED_STEPS = (
    "align_courtyard_exit",
    "approach_goa_chest",
    "avatar_stall",
    "courtyard_diagnostic",
    "dismiss_goa_map_reward",
    "enemy_hash_control",
    "forced_resync",
    "forced_resync_evidence",
    "native_enemy_census",
    "pilot_until",
    "progress_fault_resync",
    "progress_hash_control",
    "reconnect_check",
    "reconnect_mark",
    "runtime_pause",
    "spawn_late_birth",
)
