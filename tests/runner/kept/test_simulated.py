"""Kept games on the simulated rig. The keeper is a process of its own."""

import json
import shutil
import stat
import sys
from multiprocessing import AuthenticationError
from multiprocessing.connection import Client
from pathlib import Path

import pytest

import judge.cli
import runner.cli
from runner.kept import keeper
from runner.kept.channel import KeeperFolder, connect, receive, send
from runner.kept.server import Server
from runner.stop_request import StopRequest
from tests.needs import ROOT
from tests.runner.playing import Played, call, play, rejudge
from tests.runner.steps.scenes import DOWNABLE, SORA, TO_SHADOWS, holds, hurt, session, step, wait

LOADS = "log_count('[warp] load complete')"
HOME, COURTYARD = step("warp", world=4, room=10), step("warp", world=5, room=6)


def command(*args):
    before = set(Path().glob("build/simulated/*/report.json"))
    code, out, err = call(runner.cli.main, *args)
    print(out, err)
    new = set(Path().glob("build/simulated/*/report.json")) - before
    return Played(code, out + err, new.pop().parent if new else None)


def keep(steps, *flags, **top):
    Path("case.json").write_text(json.dumps({"steps": steps, **top}), encoding="utf-8")
    return command("case.json", "--keep", "--no-video", *flags)


def do(written):
    return command("--do", json.dumps(written))


def value_of(source):
    return json.loads(call(runner.cli.main, "--eval", source, "--json")[1])["value"]


@pytest.fixture(autouse=True)
def in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    yield
    command("--release")
    assert not any(log.read_bytes() for log in tmp_path.glob("build/keeper/keeper.log"))


def test_an_edited_file_is_played_on_from_a_step_as_a_partial_run(tmp_path):
    start = [SORA, step("save", as_="where", expr="room()")]
    cleanup = [holds("hp() > 0")]
    assert keep([*start, holds("hp() == 1")], cleanup=cleanup).code == 1
    refused = command("case.json")
    assert refused.code == 3 and "runner --release" in refused.output
    assert keep(start).code == 3

    edited = [SORA, wait(1), start[1], holds("room() == saved['where']"), step("capture", name="a")]
    played = keep(edited, "--from", 3, cleanup=cleanup)
    assert (played.code, played.report["partial"]) == (0, True)
    assert [each["index"] for each in played.report["steps"]] == [3, 4]
    assert "were not played as written: 1" in played.output
    assert "partial: from step 3" in played.output
    for name in ("report.md", "report.html", "junit.xml"):
        assert "partial" in (played.folder / name).read_text(encoding="utf-8").lower()

    released = command("--release")
    assert released.code == 0 and "step 5  assert" in released.output
    alone = shutil.move(played.folder, tmp_path / "alone")
    assert call(judge.cli.main, "build/simulated", "--history")[0] != 0
    shutil.rmtree("build/simulated")
    code, report = rejudge(alone)
    assert (code, report["partial"], report["saved"]) == (0, True, {"where": [4, 10]})
    assert "a_0.png" in report["artifacts"]
    assert command("--eval", "1").code == 3


def test_steps_and_expressions_one_at_a_time(tmp_path):
    steps = [SORA, step("save", as_="n", expr="hp()"), holds("saved['n'] == (4, 10)")]
    assert keep(steps, "--until", 2).code == 0
    assert do(step("save", as_="n", expr="room()")).code == 0
    assert value_of("saved['n']") == [4, 10]
    assert do(holds("hp() == 1")).code == 1
    assert command("--eval", "hp(").code == 4
    for bad in ("{", "[]", '{"do": "wiat"}', '{"do": "input", "instance": 3}'):
        assert command("--do", bad).code == 2
    assert do(COURTYARD).code == 0

    (written,) = tmp_path.glob("build/simulated/kept/*/steps_done.json")
    done = json.loads(written.read_bytes())["steps"]
    assert [each["do"] for each in done] == ["boot", "save", "save", "warp"]

    astray = keep(steps, "--from", 2)
    assert (astray.code, astray.report["cause"], astray.report["steps"]) == (4, "setup", [])
    assert "the host is in room 05/06" in astray.report["error"]
    do(HOME)
    played = command("case.json", "--from", 2)
    assert (played.code, rejudge(played.folder)[0]) == (0, 0)
    assert command("--eval", "1").code == 3
    assert play(done, tmp_path, "--no-video").code == 0


def test_an_edited_save_is_refused_until_it_is_played():
    def steps(expr):
        return [SORA, step("save", as_="n", expr=expr), holds(f"saved['n'] == {expr}")]

    keep(steps("hp()"), "--until", 2)
    refused = keep(steps("hp() + 1"), "--from", 2)
    assert (refused.code, refused.folder) == (3, None)
    assert "step 1 stores saved['n']" in refused.output and "`--from 1`" in refused.output
    assert value_of("saved") == {"n": 24}
    assert keep(steps("hp() + 1"), "--from", 1).code == 0
    do(steps("hp() + 2")[1])
    assert keep(steps("hp() + 2"), "--from", 2).code == 0


def test_hp_read_by_an_earlier_command_is_inconclusive_and_the_release_is_no_verdict():
    before, same = step("save", as_="hp", expr="hp()"), holds("hp() == saved['hp']")
    steps = [SORA, before, wait(500), same]
    keep(steps, "--until", 2)
    assert keep(steps, "--from", 1).code == 0
    played = keep(steps, "--from", 2)
    why = played.report["error"]
    assert played.code == 4 and "`protect`" not in why
    assert "between commands, so play `--from` the step that reads the first value" in why
    released = command("--release")
    assert released.code == 0 and "The games are released" in released.output
    assert "PASS" not in released.output


def test_do_answers_in_plain_json_and_is_written_out_as_it_was_given(tmp_path):
    def result_of(written):
        return json.loads(call(runner.cli.main, "--do", json.dumps(written), "--json")[1])["result"]

    def steps_done():
        (written,) = tmp_path.glob("build/simulated/kept/*/steps_done.json")
        return json.loads(written.read_bytes())["steps"]

    steps = [SORA, wait(1)]
    save, use = step("save", as_="x", expr="room()"), holds("saved['x'] == room()")
    keep(steps, "--until", 1)
    assert result_of(save) == {"x": [4, 10]}
    assert result_of(holds("hp() == 1")) == {"value": False}
    keep(steps, "--from", 1)
    assert steps_done() == [*steps, save]
    assert do(use).code == 0
    assert steps_done() == [*steps, save, use]


def test_seats_on_other_pcs_are_refused():
    Path("rig.yaml").write_text("seats: [pc1, pc2]\n", encoding="utf-8")
    refused = keep([SORA])
    assert refused.code == 2 and "has `seats` on pc1, pc2" in refused.output


def test_other_seats_or_switches_are_refused(monkeypatch):
    steps = [*session(), wait(1)]
    keep(steps, "--until", 7)
    cases = {
        "seat 1: env KH2COOP_DOWNED_SPIKE is '1' now, and was unset": (
            [steps[0], steps[1] | {"env": {"KH2COOP_DOWNED_SPIKE": 1}}, *steps[2:]],
            7,
        ),
        "the earlier steps start seat 2": ([SORA, *steps], 8),
        "the relay is kept, but": (steps, 2),
    }
    for words, (edited, first) in cases.items():
        refused = keep(edited, "--from", first)
        assert (refused.code, refused.folder) == (3, None) and words in refused.output
    assert "--seed is not as it was" in keep(steps, "--from", 7, "--seed", 2).output
    with monkeypatch.context() as changed:
        changed.setenv("KH2COOP_DOWNED_SPIKE", "1")
        assert "env KH2COOP_DOWNED_SPIKE" in keep(steps, "--from", 7).output
    assert keep(steps, "--from", 7).code == 0


def test_lines_of_an_earlier_try_do_not_satisfy_a_wait():
    start = [SORA, HOME, step("save", as_="loads", expr=LOADS)]
    loaded = step("wait_until", expr=f"{LOADS} == saved['loads'] + 1", timeoutMs=3000)
    assert keep([*start, HOME, loaded]).code == 0
    stale = keep([*start, wait(1), loaded], "--from", 3)
    assert stale.code == 4 and "lines from before this partial run" in stale.report["error"]
    again = keep([*start, HOME, loaded], "--from", 3)
    assert (again.code, again.report["warnings"]) == (0, [])
    assert value_of(f"{LOADS} - saved['loads']") == 2
    earlier = keep([*start, step("wait_until", expr=f"{LOADS} > 0")], "--from", 3)
    assert earlier.code == 0 and "satisfied by lines from before" in earlier.output
    assert keep([*start, holds("log_count('[warp] load complete') > 9")], "--from", 3).code == 1


def test_seats_are_protected_between_commands_and_put_back():
    steps = [SORA, *TO_SHADOWS, holds("me()['team'] == 1"), hurt(1)]
    keep(steps, "--until", 4)
    assert value_of("me()['team']") == 0
    played = keep(steps, "--from", 4)
    assert (played.code, played.report["warnings"]) == (0, [])
    do(step("protect"))
    do(step("protect", on=False))  # it leaves the seat on team 0
    assert do(holds("me()['team'] == 0")).code == 0


def test_a_seat_that_is_down_keeps_a_run_from_starting():
    steps = [*session(env=DOWNABLE), wait(1)]
    keep(steps, "--until", 7)
    assert do(step("downed_kill", instance=1)).code == 0
    played = keep(steps, "--from", 7)
    assert (played.code, played.report["steps"]) == (4, [])
    assert played.report["error"] == "the friend is down"


def test_a_standing_rule_counts_only_if_it_is_broken_in_the_partial_run():
    def flagship(*flags):
        return command("net_prologue_mansion_axel_form", "--keep", "--no-video", *flags)

    # The hold begins in step 17, and the step that asks for its check is never played.
    assert flagship("--until", 16, "--fault", "release-before-ack").code == 0
    broken = flagship("--from", 16, "--until", 22)
    assert broken.code == 1 and "FAIL admission (standing)" in broken.output
    after = flagship("--from", 22, "--until", 27)
    assert after.code == 0 and "(standing)" not in after.output
    assert "admission: before this partial run began" in after.output
    assert "pass" not in [check["status"] for check in after.report["standingChecks"]]
    assert command("--release").code == 0


def test_only_the_holder_of_the_key_is_heard():
    keep([SORA])
    folder = KeeperFolder(None)
    with pytest.raises(AuthenticationError):
        Client(folder.note()["address"], authkey=b"another key")
    if sys.platform != "win32":
        private = (folder.path, Path(folder.note()["address"]).parent)
        assert {stat.S_IMODE(path.stat().st_mode) for path in private} == {0o700}
    assert value_of("hp()") == 24


def test_idle_games_are_released_and_the_next_command_is_told(monkeypatch):
    monkeypatch.setattr(keeper, "IDLE_MINUTES", 0.002)
    document = {"steps": [SORA], "cleanup": [holds("hp() == 1")]}
    Path("case.json").write_text(json.dumps(document), encoding="utf-8")
    server = Server(on_kill=pytest.fail)
    wire = connect(server.contact)
    send(wire, argv=["case.json", "--keep"], cwd=".", switches={})
    keeper.Keeper(server, server.commands.get()).keep(StopRequest())
    assert receive(wire)["code"] == 0
    wire.close()
    told = command("--eval", "hp()")
    assert told.code == 1 and "idle minutes; step 1 (assert)" in told.output


@pytest.mark.parametrize(
    "args",
    [
        ["--keep"],
        ["a.json", "--eval", "1"],
        ["--do", "{}", "--release"],
        ["a.json", "--from", "1", "--repeat", "2"],
        ["--live-checks", "--from", "1"],
    ],
)
def test_bad_usage_starts_no_keeper(args):
    assert command(*args).code == 2 and not Path("build/keeper").exists()
