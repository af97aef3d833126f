import json
from pathlib import Path

import pytest

from judge.evidence.journal import JournalReader
from judge.evidence.journal_format import KINDS, SceneKept, from_json, to_line

RELEASED = Path(__file__).parents[1] / "formats/1/journal.jsonl"
HEADER = {"kind": "run", "t": 0, "version": 1, "rig": "simulated"}
CLOSED = {"kind": "closed", "t": 9}


def read(*records):
    reader = JournalReader()
    reader.read(json.dumps(record).encode() for record in (HEADER, *records, CLOSED))
    return reader.evidence()


def test_every_released_record_is_written_again_with_all_that_it_had():
    for line in RELEASED.read_bytes().splitlines():
        released = json.loads(line)
        written = to_line(from_json(released))
        assert json.loads(written).items() >= released.items()
        assert written.startswith(line[: line.index(b',"step"')])


def test_every_kind_says_when_it_is_written():
    assert [name for name, kind in KINDS.items() if not kind.__doc__] == []


def test_unknown_kinds_and_fields_are_ignored():
    warning = {"kind": "warning", "t": 2, "message": "m", "derails": False, "later": 1}
    evidence = read({"kind": "later", "t": 1}, warning)
    assert (evidence.cut_short, [remark.message for remark in evidence.remarks]) == (None, ["m"])


def test_a_kind_that_is_only_declared_reaches_the_evidence():
    evidence = read({"kind": "scene", "t": 2, "step": 3, "file": "f", "screens": []})
    assert evidence.recorded(SceneKept) == [SceneKept("f", [], t=2, step=3)]
    assert evidence.as_of(evidence.now._replace(t=1), 3).recorded(SceneKept) == []


@pytest.mark.parametrize(
    "damaged",
    [
        {"kind": "aid", "t": 1, "name": "protect", "seat": [], "on": True},
        {"kind": "aid", "t": 1, "name": "protect", "seat": 0},
        {"kind": "start", "t": float("nan"), "step": 0},
        {"kind": "start", "t": 1, "step": -1},
        {"kind": "start", "t": 1},
        {"kind": "end", "t": 1, "step": 0},
        {"kind": "mark", "t": 1, "log": "never followed", "lines": 1, "tail": 0},
        {"kind": "trouble", "t": 1, "status": "?", "cause": None, "message": "", "endsRun": True},
        HEADER,
        [],
    ],
)
def test_damage_cuts_the_journal_at_its_line(damaged):
    assert read(damaged).cut_short == "journal.jsonl is cut short or damaged at line 2"
