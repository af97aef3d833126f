import json
import shutil

import pytest

from runner.rig.config import choose_rig
from runner.rig.live.locked_rig import LockedRig
from tests.live.conftest import spare_port

FLAGSHIP = "net_prologue_mansion_axel_form.json"


def test_launched_games_need_nothing_but_kh2ctl(desk_with):
    desk = desk_with(relay="absent", runtime="absent", avatarctl="absent", reads="kh2ctl")
    played = desk.run([{"do": "launch"}, {"do": "assert", "expr": "location()[0] == 255"}])
    assert (played.code, played.report["rig"]) == (0, "live")


@pytest.mark.slow
@pytest.mark.parametrize("reads", ["direct", "kh2ctl"])
def test_the_flagship_sample_passes(desk_with, shared, reads):
    desk, samples = desk_with(reads=reads), shared / "samples/scenarios"
    shutil.copytree(samples / "tools", desk.checkout / "tools")
    sample = json.loads((samples / FLAGSHIP).read_bytes())
    [relay] = [step for step in sample["steps"] if step["do"] == "relay"]
    relay["port"] = spare_port()  # so that the two can run side by side
    played = desk.run(sample)
    assert (played.code, played.report["status"], played.report["rig"]) == (0, "pass", "live")

    if reads == "direct":
        names = [step.get("as") for step in sample["steps"]]
        window = range(names.index("window_open"), names.index("window_close") + 1)
        rows = played.journal
        inside = [n for n, r in enumerate(rows) if r["kind"] != "mark" and r["step"] in window]
        assert 2 <= len(tool_calls(rows[inside[0] : inside[-1]])) <= 8
        # The journal leaves no process out, but for the listing of games before the run.
        assert len(desk.starts("kh2ctl")) <= len(tool_calls(rows)) + 1


def tool_calls(journal):
    return [row for row in journal if row["kind"] in ("call", "query")]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("sample", "status", "dump"),
    [("forced_crash", "crash", "kh2coop_crash_*.dmp"), ("forced_hang", "hang", "hang_*.dmp")],
)
def test_a_forced_death_is_reported_with_its_dump(desk, shared, sample, status, dump):
    played = desk.run(str(shared / f"samples/scenarios/{sample}.json"))
    assert (played.code, played.report["status"]) == (2, status)
    assert len(list(played.folder.glob(dump))) == 1


@pytest.mark.slow
def test_a_game_that_cannot_boot_beside_another_is_booted_again_and_remembered(desk_with):
    desk = desk_with("--beside-another=exits")
    roxas_then_sora = [{"do": "boot", "slotMoves": -1}, {"do": "boot"}]
    played = desk.run([*roxas_then_sora, {"do": "assert", "expr": "room(0)[0] == 2 != room(1)[0]"}])
    host, _, friend = (game["pid"] for game in desk.starts("game"))
    assert (played.code, played.report["instances"]) == (0, [host, friend])
    with LockedRig(choose_rig(None, desk.checkout, [])) as locked:
        assert locked.unchecked_rig().boots == "sequential"


@pytest.mark.slow
def test_rig_yaml_mends_what_an_update_has_moved(desk_with):
    desk = desk_with(
        "--moved=SAVE=0x9A9830",
        "--moved=warp=3",
        addresses={"SAVE": 0x9A9830},
        channel_versions={"warp": 3},
        player_defaults={"COOP_DIFFICULTY": "hard"},
    )
    played = desk.run({"playerDefaults": True, "steps": [{"do": "boot"}]})
    assert (played.code, played.report["playerEnv"]["KH2COOP_COOP_DIFFICULTY"]) == (0, "hard")
    assert desk.starts("game")[0]["env"]["KH2COOP_COOP_DIFFICULTY"] == "hard"
