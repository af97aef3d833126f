"""The verdict on a run: a pure function of its evidence."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from judge.checks import apply_check
from judge.checks.unasked import barrier_promises
from judge.completeness import gaps
from judge.evidence.model import Evidence, seat_name
from judge.finding import (
    Cause,
    Finding,
    Status,
    failed,
    inconclusive,
    passed,
    protected_files_changed,
    worst,
)
from judge.replay import Replay, StepVerdict
from scenarios.format.step import Check
from scenarios.format.steps.control import Assert, WaitUntil
from scenarios.format.steps.evidence import CoopVerdict
from scenarios.format.steps.games import Crash, Freeze
from scenarios.format.steps.sync import StatehashCheck, TransitionCheck

TESTING_STEPS = (Assert, Check, CoopVerdict, StatehashCheck, TransitionCheck, WaitUntil)
AID_EFFECTS = {"protect": "put on team 0, where nothing can hit it", "hp_assist": "refilled"}


class Entry(NamedTuple):
    """A finding, with the step or check that it is about."""

    finding: Finding
    name: str = ""
    step: int | None = None

    @property
    def subject(self) -> str:
        return self.name if self.step is None else f"step {self.step} ({self.name})"

    def __str__(self) -> str:
        return ": ".join(filter(None, [self.subject, self.finding.message]))


@dataclass(frozen=True)
class Verdict:
    evidence: Evidence
    steps: Sequence[StepVerdict]
    checks: Sequence[Entry]
    problems: Sequence[Entry]  # everything that did not hold; the deciding one is first
    warnings: Sequence[str]
    changed_files: Sequence[str]
    expected: Status
    ok: bool  # it ended as its scenario expects

    @property
    def finding(self) -> Finding:
        return self.problems[0].finding if self.problems else passed()

    @property
    def status(self) -> Status:
        return self.finding.status


def overall_status(verdicts: Iterable[Verdict], *besides: Finding) -> Status:
    """The status of several runs together with findings that belong to none of them."""
    unexpected = [verdict.finding for verdict in verdicts if not verdict.ok]
    return worst([passed(), *besides, *unexpected]).status


def judge_run(evidence: Evidence, checks: Sequence[Check] = ()) -> Verdict:
    """Judge the scenario's own steps, and then `checks` on the whole run."""
    steps, unrecorded = _replay(evidence)
    entries = [Entry(step.finding, step.step.called or step.step.do, step.number) for step in steps]
    checked = [e for e, step in zip(entries, steps, strict=True) if isinstance(step.step, Check)]
    added = [Entry(apply_check(check, evidence), check.called) for check in checks]
    entries += [*added, *_troubles(evidence, entries), *unrecorded]
    said = [entry.finding for entry in unrecorded]
    entries += [Entry(gap) for gap in dict.fromkeys(gaps(evidence)) if gap not in said]
    if not steps and not any(entry.finding.status is not Status.SKIPPED for entry in entries):
        reason = "there is no step or check to judge; name one with --check (see --list)"
        if evidence.scenario is None and len(evidence.seats) == 1:
            reason = "there is no log of the friend; give it, or name a check with --check"
        entries.append(Entry(inconclusive(reason)))
    elif _only_skipped_tests(steps, added) and all(entry.finding.holds for entry in entries):
        entries.append(Entry(inconclusive("every assert and check was skipped", Cause.SETUP)))
    problems = [entry for entry in entries if not entry.finding.holds]
    warnings = list(dict.fromkeys(_warnings(evidence, entries)))
    known = {entry.finding.message for entry in problems}
    broken = barrier_promises(evidence) if evidence.scenario else []
    unasked = [Entry(found, name) for name, found in broken if found.message not in known]
    if problems:
        added += unasked
        problems += unasked
    else:
        warnings += [f"the scenario does not ask, but this would fail {entry}" for entry in unasked]
    problems.sort(key=lambda entry: entry.finding.rank)
    changed = [name for digests in evidence.digests.values() for name in digests.changed]
    expected = Status(evidence.scenario.expect if evidence.scenario else Status.PASS)
    status = problems[0].finding.status if problems else Status.PASS
    ok = status is expected and not changed and not evidence.cut_short
    ok = ok and not (status.is_crash_or_hang and _died_too_soon(evidence))
    ok = ok and not (status is Status.INCONCLUSIVE and _harness_got_in_the_way(evidence))
    if not problems and status is not expected:
        problems.append(Entry(failed(f"the scenario expects {expected}, but every step held")))
    if changed:
        problems.insert(0, Entry(protected_files_changed(changed)))
    return Verdict(evidence, steps, [*checked, *added], problems, warnings, changed, expected, ok)


def _only_skipped_tests(steps: Sequence[StepVerdict], added: Sequence[Entry]) -> bool:
    tests = [s.finding for s in steps if isinstance(s.step, TESTING_STEPS) and not s.step.setup]
    tests += [entry.finding for entry in added]
    return {finding.status for finding in tests} == {Status.SKIPPED}


def _died_too_soon(evidence: Evidence) -> bool:
    """A scenario that forces a death has not shown it if something else died first."""
    steps = evidence.scenario.all_steps if evidence.scenario else ()
    forced = {number for number, step in enumerate(steps) if isinstance(step, Crash | Freeze)}
    return bool(forced) and forced.isdisjoint(evidence.steps)


def _harness_got_in_the_way(evidence: Evidence) -> bool:
    """Ctrl-C or `--until` makes any run inconclusive, which shows nothing that it expects."""
    return any(trouble.finding.cause is Cause.HARNESS for trouble in evidence.troubles)


def _replay(evidence: Evidence) -> tuple[list[StepVerdict], list[Entry]]:
    if evidence.scenario is None:
        return [], []
    replay = Replay(evidence.scenario)
    unrecorded: list[Entry] = []
    for index, step in enumerate(replay.steps):
        if index in evidence.steps:
            replay.judge(evidence, index)
        elif not unrecorded and replay.is_due(index):
            finding = inconclusive(evidence.cut_short or "the run ended before this step")
            unrecorded.append(Entry(finding, step.called or step.do, index))
    explained = any(trouble.ends_run for trouble in evidence.troubles)
    return replay.verdicts, [] if explained else unrecorded


def _troubles(evidence: Evidence, steps: Sequence[Entry]) -> Iterator[Entry]:
    said = {entry.finding.message for entry in steps if not entry.finding.holds}
    for trouble in evidence.troubles:
        if trouble.finding.holds:
            yield Entry(inconclusive("the journal records a trouble that it calls a pass"))
        elif trouble.finding.message not in said:
            said.add(trouble.finding.message)
            yield Entry(trouble.finding)


def _warnings(evidence: Evidence, entries: Sequence[Entry]) -> Iterator[str]:
    for remark in evidence.remarks:
        yield remark.message if remark.step is None else f"step {remark.step}: {remark.message}"
    for aid in evidence.aids:
        if aid.on:
            effect = AID_EFFECTS.get(aid.name, "aided")
            yield f"{aid.name}: the {seat_name(aid.seat)} was {effect}; mind asserts on its HP"
    for entry in entries:
        yield from (f"{entry.subject}: {warning}" for warning in entry.finding.warnings)
