import pytest

from runner.rig.simulated.log import LogWriter
from scenarios.game.memory import IN_FIELD, OWN_PLAYER, WORLD, ActorAt, StatusAt
from scenarios.game.overrides import ADDRESSES, Overrides
from scenarios.game.save import SAVE
from tests.runner.quirky_rig import play_on, rig_with
from tests.runner.steps.scenes import DOWNABLE, SORA, holds, spoil_tool, step

MOVED = {
    "SAVE": SAVE - 0x80,
    "LOCATION": WORLD.offset + 0x40,
    "OWN_PLAYER": OWN_PLAYER.offset + 0x40,
    "IN_FIELD": IN_FIELD.offset + 0x40,
}
DOWNING = [step("boot", env=DOWNABLE), step("downed_kill")]


def error_of(played):
    assert (played.report["status"], played.report["cause"]) == ("inconclusive", "harness")
    return played.report["error"]


@pytest.mark.parametrize("name", MOVED)
def test_a_moved_address_is_named_and_nothing_more_is_played(tmp_path, name):
    rig = rig_with(update=Overrides({name: MOVED[name]}))
    played = play_on(rig, {"steps": [SORA], "cleanup": [step("place", x=0, y=0, z=0)]}, tmp_path)
    assert f"{name} (0x{ADDRESSES[name].offset:X})" in error_of(played)
    assert [other for other in MOVED if other in error_of(played)] == [name]
    assert not [row for row in played.journal if "poke" in row.get("args", ())]


def test_a_game_that_was_only_launched_is_checked_at_its_first_warp(tmp_path, monkeypatch):
    spoil_tool(monkeypatch, "warp", reply='{"ok":true}')
    played = play_on(rig_with(), [step("launch"), step("warp", world=5, room=6)], tmp_path)
    assert "SAVE" in error_of(played)


@pytest.mark.parametrize(
    ("name", "field"), [("actor.TEAM", ActorAt.TEAM), ("status.HP", StatusAt.HP)]
)
def test_a_wrong_offset_in_a_record_is_named(tmp_path, name, field):
    wrong = Overrides({name: field.offset + 0x10})
    assert name in error_of(play_on(rig_with(), [SORA], tmp_path, overrides=wrong))


def test_overrides_mend_it_for_the_scenarios_own_peeks_too(tmp_path):
    update = Overrides(MOVED, {"warp": 3, "downed": 8})
    reads = f"peek({SAVE}, 'u8') == 75 and me(0)['hp'] > 0 and location(0)[0] == 4"
    steps = [DOWNING[0], holds(reads), DOWNING[1]]
    played = play_on(rig_with(update=update), steps, tmp_path, overrides=update)
    assert played.code == 0, played.output


def test_the_log_alone_shows_a_moved_location(tmp_path, monkeypatch):
    spoil_tool(monkeypatch, "state")
    rig = rig_with(update=Overrides({"LOCATION": MOVED["LOCATION"]}))
    assert "but the log has 04/0A" in error_of(play_on(rig, [SORA], tmp_path))


def test_an_absent_source_is_no_mismatch(tmp_path, monkeypatch):
    spoil_tool(monkeypatch, "state", reply='{"ok":true,"attached":false}')
    spoil_tool(monkeypatch, "entities")
    write = LogWriter.__call__
    monkeypatch.setattr(LogWriter, "__call__", lambda log, it: "[warp]" in it or write(log, it))
    rig = rig_with()
    rig.open_mapping = lambda name: None
    played = play_on(rig, [SORA], tmp_path)
    assert played.code == 0, played.output


def test_a_channels_version_matters_only_where_it_is_used(tmp_path):
    def play(stem, steps):
        return play_on(rig_with(update=Overrides(channel_versions={stem: 9})), steps, tmp_path)

    assert "step 0 (boot)" in error_of(used := play("downed", DOWNING))
    assert "downed channel has version 9, not 7" in error_of(used)
    assert play("downed", DOWNING[:1]).code == 0
    assert "channel_versions: {warp: 9}" in error_of(play("warp", [SORA]))


def test_player_defaults_can_be_changed_added_and_unset(tmp_path):
    changes = {"KH2COOP_COOP_DIFFICULTY": "hard", "KH2COOP_NEW": "1", "KH2COOP_FRIENDLY_FIRE": None}
    scenario = {"playerDefaults": True, "steps": [step("launch")]}
    played = play_on(rig_with(), scenario, tmp_path, overrides=Overrides(player_defaults=changes))
    [env] = played.report["env"]
    assert {name: env.get(name) for name in changes} == changes
    assert env["KH2COOP_ENEMY_MIRROR"] == "1"
