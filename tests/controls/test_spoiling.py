"""An edit to a log leaves every recorded position on the line that it meant."""

import pytest

from controls.harmless_changes import HARMLESS
from controls.spoiling.logs import appended, inserted, line_at, without
from controls.spoiling.records import with_record
from judge.evidence.loading import load_run
from judge.evidence.log import Position
from judge.evidence.records import Instant
from judge.functions.sources import LOG_END
from judge.verdict import judge_run


@pytest.fixture(scope="module")
def evidence(flagship):
    return load_run(flagship)


def last_lines_seen(evidence):
    log = evidence.game_log(0)
    records = evidence.steps.values()
    seen = [at.logs[log.name][0] for r in records for at in (r.start, r.end) if log.name in at.logs]
    reads = (item for record in records for made in record.reads.values() for item in made.items())
    seen += [end[0] for read, end in reads if (read.what, read.detail) == (LOG_END, log.name)]
    seen += [lines for lines, _ in evidence.marks[log.name]]
    return [line_at(log, number).text for number in (*seen, log.end.lines) if number > 9]


@pytest.mark.parametrize(
    "edit", [lambda e, line: inserted(e, line, "a"), lambda e, line: without(e, [line])]
)
def test_later_positions_move_with_their_lines(evidence, edit):
    edited = edit(evidence, line_at(evidence.game_log(0), 1))
    assert edited.game_log(0).end != evidence.game_log(0).end
    assert last_lines_seen(edited)[-500:] == last_lines_seen(evidence)[-500:]
    assert judge_run(edited).ok


def test_a_line_can_be_added_between_two_steps_that_saw_the_same_lines(evidence):
    name = evidence.seats[0].log
    ends = {step: record.end.logs[name] for step, record in evidence.steps.items()}
    step = max(step for step in ends if ends.get(step - 1) == ends[step])
    edited = appended(evidence, evidence.log(name, ends[step]), "added", since_step=step)
    views = (edited.log(name, edited.steps[s].end.logs[name]) for s in (step - 1, step))
    assert [view.count("added") for view in views] == [0, 1]
    assert evidence.game_log(0).count("added") == 0


@pytest.mark.parametrize("name", list(HARMLESS)[:3])
def test_a_harmless_change_keeps_the_unfinished_line_that_a_live_step_saw(evidence, name):
    log = evidence.game_log(0)
    for number in range(20, 30):
        text = line_at(log, number).text
        torn = Instant(0, {**evidence.now.logs, log.name: Position(number - 1, len(text))})
        changed = HARMLESS[name](with_record(evidence, 0, end=torn))
        seen = changed.log(log.name, changed.steps[0].end.logs[log.name])
        assert seen.text().endswith(text)
