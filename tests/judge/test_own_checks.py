"""A user's own check: on bare logs, as a step, as a standing check, and under `controls`."""

import json
import sys
from copy import copy

import pytest

import controls.cli
import judge.cli
from controls.catalogue import CONTROLS
from judge.checks import rules
from judge.evidence import budgets, log
from judge.evidence.lines import grammar
from judge.own_checks_file import CHECKS_MODULE
from judge.testing import sound
from scenarios.format.step import CHECKS
from tests.runner.playing import call, play, rejudge

LAMP = """
from typing import NamedTuple
from runner.own_checks import *

@headed("[lamp] sent ")
class Sent(NamedTuple):
    line: Line
    seq: int
    colour: str

@headed("[lamp] applied ", budget=2)
class Applied(Sent):
    pass

class Lamp(Check, called="lamp"):
    'Each lamp is lit as it was sent.'

@standing(runs_with(Sent), Lamp)
def lit_as_sent(run):
    lit = {one.seq: one for one in run.friend.read(Applied)}
    for sent in run.host.read(Sent):
        if sent.seq not in lit:
            yield run.friend.lacks(Applied, "never lit", sent.line, overdue=True)
        elif lit[sent.seq].colour != sent.colour:
            yield failed("wrong colour", at=(sent.line, lit[sent.seq].line))
"""
LOADS = """
from typing import NamedTuple
from runner.own_checks import *

@headed("[warp] load complete ")
class Loaded(NamedTuple):
    line: Line
    door: int

class Door(Check, called="door"):
    'The host comes in by a low door.'

    highest: int = 99

@standing(runs_with(Loaded), Door)
def uses_a_low_door(run):
    for load in run.host.read(Loaded):
        assert run.time_of(load.line) > 0 and run.host.samples_of("hp")
        if load.door > run.saved.get("highest", run.check.highest):
            yield failed(f"door {load.door}", at=load.line)

@control("a high door", uses_a_low_door)
def _(case):
    return with_fields(case.evidence, case.host.read(Loaded), door=100)
"""
SENT = ["[lamp] sent seq=1 colour=red"]
STEPS = [{"do": "boot"}, {"do": "wait", "ms": 1000}]


@pytest.fixture
def forget():
    """Checks are declared for the life of a process, so each test must undo its own."""
    listed = [CHECKS, CONTROLS, budgets.BUDGETS, log.RENAMED, grammar.RENAMED_KEYS]
    listed += [rules.RULES, rules.SHOWN, rules.SUMMARIES, grammar._GRAMMARS]
    originals = list(map(copy, listed))

    def forget():
        sys.modules.pop(CHECKS_MODULE, None)
        for registry, original in zip(listed, originals, strict=True):
            registry.clear()
            (registry.extend if isinstance(registry, list) else registry.update)(original)

    yield forget
    forget()


@pytest.fixture
def write(tmp_path, monkeypatch, forget):
    monkeypatch.chdir(tmp_path)

    def write(name, text):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return name

    return write


def on_logs(write, source, host, friend, *flags):
    logs = [
        write(f"{n}.log", "\n".join(["[x] y", *lines, ""]))
        for n, lines in enumerate([host, friend])
    ]
    return rejudge("--log", logs[0], "--log", logs[1], "--checks", write("own.py", source), *flags)


@pytest.mark.parametrize(
    ("host", "friend", "status", "said"),
    [
        (SENT, ["[lamp] applied seq=1 colour=red"], "pass", ""),
        (SENT, ["[lamp] applied seq=1 colour=blue"], "fail", "lamp: wrong colour"),
        (SENT, [], "fail", "lamp: never lit"),
        (SENT, ["[lamp] applied seq=7 colour=red"] * 2, "inconclusive", "budget of such lines"),
        (SENT, ["[lamp] applied colour=red"], "inconclusive", "line is damaged"),
        ([], [], "inconclusive", ""),
    ],
)
@pytest.mark.parametrize("flags", [[], ["--check", "lamp"]])
def test_it_judges_bare_logs_asked_or_not(write, host, friend, flags, status, said):
    report = on_logs(write, LAMP, host, friend, *flags)[1]
    assert report["status"] == status
    assert said in report.get("error", "")


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("    lit = {", "    __import__('sys').exit(0)\n    lit = {", "SystemExit"),
        ("lit[sent.seq].colour", "lit[sent.seq].color", "AttributeError: 'Applied' object"),
        ('failed("wrong colour", at=(sent.line, lit[sent.seq].line))', "'bad'", "must yield"),
    ],
)
def test_an_exception_is_inconclusive_with_the_users_line(write, old, new, said):
    report = on_logs(write, LAMP.replace(old, new), SENT, ["[lamp] applied seq=1 colour=b"])[1]
    assert (report["status"], report["cause"]) == ("inconclusive", "harness")
    assert said in report["error"]
    assert "own.py, line " in report["error"]


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("from typing", "from typo", "own.py, line 2, cannot be loaded: ModuleNotFoundError"),
        ("(run):", "(run)", "SyntaxError"),
        ('called="lamp"', 'called="coop"', "there is already a check called 'coop'"),
        ("lit_as_sent", "revives_heal", "is already called 'revives_heal'"),
        ("yield", "return", "must `yield` its objections"),
        ("@standing(runs_with(Sent), Lamp)", "", "no rule under @standing or @asked names it"),
        ("    line: Line\n", "", "whose first field is `line`"),
        ("sent.'", "sent.'\n    most: int", "its field most needs a default"),
        ("import *", "import *\nrenamed('[downed] revive returnd', 'x')", "the nearest is"),
    ],
)
def test_a_file_that_cannot_be_used_is_refused_with_the_cause(write, old, new, said):
    code, message = on_logs(write, LAMP.replace(old, new), SENT, [])
    assert code == 2
    assert said in message


def test_a_renamed_line_is_read_by_its_new_name_and_by_its_old(write):
    source = """
from runner.own_checks import renamed
renamed("[combat-admission] published", "[combat-admission] announced", keys={"bound": "tied"})
"""
    host, friend = ([text for _, text in sound.admitted().lines[seat]] for seat in (0, 1))
    new = [t.replace("published", "announced").replace("1 bound=", "1 tied=") for t in host]
    new = [t.replace("tied", "bound") if "announced" not in t else t for t in new]
    assert on_logs(write, "", new, friend)[1]["status"] == "fail"
    assert on_logs(write, source, new, friend)[1]["status"] == "pass"
    assert on_logs(write, source, host, friend)[1]["status"] == "pass"
    unbound = [text.replace("tied=1", "tied=0") for text in new]
    assert on_logs(write, source, unbound, friend)[1]["status"] == "fail"


def test_it_is_a_step_with_fields_and_sees_what_was_saved(write, tmp_path):
    save = {"do": "save", "as": "highest", "expr": "-1"}
    steps = [*STEPS, {"do": "check", "name": "door", "highest": 200}, save]
    write("rig.yaml", f"checks: {write('own.py', LOADS)}")
    report = play([*steps, {"do": "check", "name": "door"}], tmp_path, "--no-video").report
    assert [(c["name"], c["status"]) for c in report["checks"]] == [
        ("door", "pass"),
        ("door", "fail"),
    ]


@pytest.mark.parametrize("steps", [[], [{"do": "check", "name": "door"}]])
def test_a_folder_says_which_check_it_needs(write, forget, tmp_path, steps):
    played = play([*STEPS, *steps], tmp_path, "--no-video", "--checks", write("own.py", LOADS))
    assert played.code == 0
    forget()
    report = rejudge(played.folder)[1]
    assert report["status"] == "inconclusive"
    assert "needs the check 'door', which is not loaded" in report["error"]
    write("rig.yaml", "checks: own.py")
    assert rejudge(played.folder)[0] == 0
    code, output, _ = call(controls.cli.main, played.folder, "--json")
    assert code == 0
    assert ("a high door", True) in [
        (t["name"], t["caught"]) for t in json.loads(output)["controls"]
    ]


def test_runs_side_by_side_are_held_to_it_too(write, tmp_path):
    flags = "--checks", write("own.py", LOADS), "--jobs", 2, "--repeat", 2, "--no-video"
    played = play([*STEPS, {"do": "check", "name": "door", "highest": -1}], tmp_path, *flags)
    assert (played.code, played.report["checks"][0]["rules"]) == (1, ["uses_a_low_door"])


def test_a_run_folder_cannot_name_code(write, tmp_path, monkeypatch):
    folder = play(STEPS, tmp_path, "--no-video").folder
    (folder / "rig.yaml").write_text("checks: sent.py", encoding="utf-8")
    (folder / "sent.py").write_text("raise SystemExit('it ran')", encoding="utf-8")
    monkeypatch.chdir(folder)
    assert call(judge.cli.main, ".")[0] == 0
