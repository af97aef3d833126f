"""The verdict on a run: a pure function of its evidence."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from judge.blame.lost_pcs import lost_pcs, unless_a_pc_was_lost
from judge.checks import apply_check, apply_standing_rules
from judge.completeness import gaps
from judge.evidence.model import Evidence
from judge.expectation import compare_with_expected, expected_status
from judge.finding import Cause, Finding, inconclusive, passed, protected_files_changed, worst
from judge.replay import Replay, StepVerdict
from judge.scenario_on_logs import replay_on_logs
from judge.selection import choose_checks
from judge.status import Status
from scenarios.format.step import Check


class Entry(NamedTuple):
    """A finding, with the step or check that it is about."""

    finding: Finding
    name: str = ""
    step: int | None = None
    standing: bool = False  # nobody asked for it

    @property
    def subject(self) -> str:
        return self.name if self.step is None else f"step {self.step} ({self.name})"

    def __str__(self) -> str:
        return ": ".join(filter(None, [self.subject, self.finding.message]))


@dataclass(frozen=True)
class Verdict:
    evidence: Evidence
    problems: Sequence[Entry]  # everything that did not hold; the deciding one is first
    ok: bool = False  # it ended as its scenario expects
    steps: Sequence[StepVerdict] = ()
    checks: Sequence[Entry] = ()  # those asked for, then the standing ones that add to them
    standing: Sequence[Entry] = ()
    waived: Sequence[Finding] = ()  # one break of each waived rule
    warnings: Sequence[str] = ()

    @property
    def expected(self) -> Status:
        return expected_status(self.evidence)

    @property
    def changed_files(self) -> list[str]:
        return _changed_files(self.evidence)

    @property
    def not_shown(self) -> list[Entry]:
        """The standing checks that had too little to go on."""
        undecided = (e for e in self.standing if e.finding.status is Status.INCONCLUSIVE)
        return [entry for entry in undecided if entry not in self.problems]

    @property
    def asserted_nothing(self) -> bool:
        """A scenario was played, and no step or `--check` judged it."""
        asked = any(not check.standing for check in self.checks)
        tested = any(one.step.judges and not one.step.setup for one in self.steps)
        return bool(self.steps) and not asked and not tested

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


def judge_run(evidence: Evidence, checks: Sequence[str | Check] = ()) -> Verdict:
    """Judge the scenario's own steps, then these checks, then the standing ones."""
    evidence, steps, unplayed = _replay(evidence)
    steps = [s._replace(finding=unless_a_pc_was_lost(s.finding, evidence)) for s in steps]
    chosen = choose_checks(evidence, checks)
    played = [Entry(step.finding, step.step.called or step.step.do, step.number) for step in steps]
    added = [Entry(apply_check(check, evidence), check.called) for check in chosen.asked]
    standing = [
        Entry(apply_standing_rules(check, evidence, chosen.standing), check.called, standing=True)
        for check in chosen.standing
    ]
    # In a partial run, the lines on which a standing check holds may all be from before it.
    counted = [e for e in standing if not (evidence.header.partial and e.finding.holds)]
    added, standing = _excused(added, evidence), _excused(standing, evidence)
    decided = [entry for entry in counted if _adds_to(entry.finding, [*played, *added])]
    entries = [*map(Entry, lost_pcs(evidence)), *played, *added]
    entries += [*_excused(_troubles(evidence, played), evidence), *unplayed]
    entries += [*_gaps(evidence, entries), *decided]
    if all(entry.finding.holds for entry in entries):
        entries += _nothing_judged(evidence, steps, [*added, *decided], standing)
    if changed := _changed_files(evidence):
        entries.append(Entry(protected_files_changed(changed)))
    problems = sorted((e for e in entries if not e.finding.holds), key=lambda e: e.finding.rank)
    is_expected, surprises = compare_with_expected(
        evidence, [(e.step, e.finding) for e in problems]
    )
    check_steps = [e for e, s in zip(played, steps, strict=True) if isinstance(s.step, Check)]
    waived = {one.rule: one for e in (*played, *added, *standing) for one in e.finding.waived}
    return Verdict(
        evidence,
        [*problems, *map(Entry, surprises)],
        is_expected,
        steps,
        [*check_steps, *added, *decided],
        counted,
        list(waived.values()),
        _warnings(evidence, [*played, *added, *standing]),
    )


def _excused(entries: Iterable[Entry], evidence: Evidence) -> list[Entry]:
    return [e._replace(finding=unless_a_pc_was_lost(e.finding, evidence)) for e in entries]


def _changed_files(evidence: Evidence) -> list[str]:
    return [name for digests in evidence.digests.values() for name in digests.changed]


def _adds_to(standing: Finding, asked: Sequence[Entry]) -> bool:
    """Whether a standing check's finding counts, beside those of the steps and `--check`."""
    if standing.status is Status.FAIL:
        failures = (entry.finding for entry in asked if entry.finding.status is Status.FAIL)
        return not standing.rules <= {rule for failure in failures for rule in failure.rules}
    # Where nothing else is judged, logs that are cut or damaged must not pass.
    decides = standing.holds or standing.unreadable
    return standing.cause is Cause.HARNESS or (decides and not asked)


def _gaps(evidence: Evidence, entries: Sequence[Entry]) -> list[Entry]:
    said = [entry.finding for entry in entries if not entry.finding.holds]
    return [Entry(gap) for gap in dict.fromkeys(gaps(evidence)) if gap not in said]


def _nothing_judged(
    evidence: Evidence,
    steps: Sequence[StepVerdict],
    checks: Sequence[Entry],
    standing: Sequence[Entry],
) -> Iterator[Entry]:
    """Why a verdict with no objection is still no pass."""
    tests = [step.finding for step in steps if step.step.judges and not step.step.setup]
    tests += [check.finding for check in checks if not check.standing]
    if {finding.status for finding in tests} == {Status.SKIPPED}:
        yield Entry(inconclusive("every assert and check was skipped", Cause.SETUP))
    elif steps or tests or evidence.header.partial:
        return
    elif len(evidence.seats) == 1:
        reason = "there is no log of the friend; give it, or name a check with --check"
        yield Entry(inconclusive(reason))
    elif not checks:
        reason = "there is no step or check to judge; name one with --check (see --list)"
        yield from standing or [Entry(inconclusive(reason))]


def _replay(evidence: Evidence) -> tuple[Evidence, list[StepVerdict], list[Entry]]:
    """The evidence with all that was saved, each step's verdict, and the first step not played."""
    if evidence.applied:
        return *replay_on_logs(evidence, evidence.applied), []
    if evidence.scenario is None:
        return evidence, [], []
    replay = Replay(evidence.scenario)
    unrecorded: list[Entry] = []
    replay.recall(evidence)
    first, stop = 0, len(replay.steps)
    if part := evidence.header.partial:
        first, stop = part.first, len(evidence.scenario.steps) if part.stop is None else part.stop
    for index, step in enumerate(replay.steps[first:], first):
        if index in evidence.steps:
            replay.judge(evidence, index)
        elif not unrecorded and index < stop and replay.is_due(index):
            finding = inconclusive(evidence.cut_short or "the run ended before this step")
            unrecorded.append(Entry(finding, step.called or step.do, index))
    explained = any(trouble.ends_run or not replay.verdicts for trouble in evidence.troubles)
    evidence = replace(evidence, saved=replay.expressions.saved)
    return evidence, replay.verdicts, [] if explained else unrecorded


def _troubles(evidence: Evidence, steps: Sequence[Entry]) -> Iterator[Entry]:
    said = {entry.finding.message for entry in steps if not entry.finding.holds}
    for trouble in evidence.troubles:
        if trouble.finding.holds:
            yield Entry(inconclusive("the journal records a trouble that it calls a pass"))
        elif trouble.finding.message not in said:
            said.add(trouble.finding.message)
            yield Entry(trouble.finding)


def _warnings(evidence: Evidence, entries: Sequence[Entry]) -> list[str]:
    remarks = (
        remark.message if remark.step is None else f"step {remark.step}: {remark.message}"
        for remark in evidence.remarks
    )
    by_text: dict[str, str] = {}
    for entry in entries:
        for text in entry.finding.warnings:
            # A standing check goes over what the steps have seen.
            by_text.setdefault(text, f"{entry.subject}: {text}")
    return list(dict.fromkeys([*remarks, *by_text.values()]))
