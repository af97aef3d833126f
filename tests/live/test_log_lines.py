"""The DLL under test says which lines a run may depend on."""

import json
import re

import pytest

import runner.cli
from runner.rig.config import STAGED_DLL
from runner.rig.live.dll_strings import log_formats
from scenarios.log_lines.documented import DOCUMENTED_LINES
from tests.live.conftest import LAUNCH
from tests.runner.playing import call, rejudge

LAMP = ("[lamp] %s epoch=%u — done", "turned on")
CODE = bytes(range(256)) * 4 + b"UVWATAUH\x8b\xc4"


def dll_with(*strings):
    """As a linker leaves them: among machine code, and the first not even after a NUL."""
    return b"MZ" + CODE + b"@4" + "\0".join(strings).encode() + b"\0" + CODE


def formats(*, without="^$"):
    lines = (re.sub(without, "", line) for line in DOCUMENTED_LINES)
    return [line.replace("=", "=%u").replace("#", "%d") for line in lines]


def absent(text):
    return {"do": "assert", "expr": f"log_count('{text}') == 0"}


def test_only_a_file_with_tags_of_the_mod_has_formats(tmp_path):
    dll = tmp_path / "mod.dll"
    assert log_formats(dll) == log_formats(tmp_path) == ()
    dll.write_bytes(dll_with(*LAMP))
    assert log_formats(dll) == ()
    dll.write_bytes(dll_with("[warp] load complete", *LAMP))
    assert log_formats(dll)[-2:] == LAMP
    assert not any("UVWATAUH" in each for each in log_formats(dll))


def test_a_run_goes_by_its_dll_and_rig_file_even_after_a_rebuild(desk_with):
    desk = desk_with(lines=["[wick] trimmed"])
    dll = desk.checkout / STAGED_DLL
    dll.write_bytes(dll_with(*formats(without=r"^\[enemy-target\] veto .*"), *LAMP))
    searches = ("[lamp] turned on epoch=", "[wick] trimmed by=", "[enemy-target] veto ")
    played = desk.run([LAUNCH, *map(absent, searches)], "--no-video")
    statuses = [step["status"] for step in played.report["steps"]]
    assert (played.code, statuses) == (4, ["pass", "pass", "pass", "inconclusive"])
    assert played.output.index("has no line with `veto`") < played.output.index("launch")
    dll.write_bytes(dll_with(*formats()))
    assert rejudge(played.folder)[1]["steps"] == played.report["steps"]


def test_the_doctor_lists_each_line_and_field_that_the_checks_lack(desk):
    def rows(without):
        (desk.checkout / STAGED_DLL).write_bytes(dll_with(*formats(without=without)))
        played = desk.run("--doctor")
        assert played.code == 0
        return re.findall(r"(?m)^(\w+) +log lines: (?:.*? no line with `(.*?)`)?", played.output)

    assert rows("^$") == [("ok", "")]
    lacking = rows(r"^\[enemy-target\] veto .*| setFrame=| runStart=")
    assert sorted(lacking) == [("warning", word) for word in ("runStart=", "setFrame=", "veto")]


@pytest.mark.parametrize(
    ("dll", "rig_file", "warned"),
    [
        (None, "", ["[lamp]", "forwrd"]),
        (None, "lines: ['[lamp] turned on']", ["forwrd"]),
        (["[enemy-target] forwrd", *LAMP], "", []),
    ],
)
def test_validation_warns_and_refuses_nothing(tmp_path, monkeypatch, dll, rig_file, warned):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "rig.yaml").write_text(f"dll: mod.dll\n{rig_file}")
    (tmp_path / "mod.dll").write_bytes(dll_with(*dll or ()))
    fight = {"do": "fight", "instances": [0], "until": r"log_matches('\\[enemy-target\\] forwrd')"}
    steps = [LAUNCH, absent("[lamp] turned on"), fight]
    (tmp_path / "case.json").write_text(json.dumps({"steps": steps}))
    code, output, errors = call(runner.cli.main, "case.json", "--validate")
    assert (code, json.loads(output)["ok"]) == (0, True)
    assert re.findall(r"(?m)^warning: .*? `(.*?)`", errors) == warned


def test_unquoted_lines_in_the_rig_file_are_explained(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "rig.yaml").write_text("lines:\n- [lamp]")
    code, _, errors = call(runner.cli.main, "--doctor")
    assert (code, "expected a list of quoted lines" in errors) == (3, True)
