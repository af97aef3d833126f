"""The barrier's seven live checks, as seven rows from one suite of its scenarios."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from judge.checks import apply_check
from judge.evidence.log import Line
from judge.finding import Concluded, Finding, inconclusive, passed, worst
from judge.report.console import COLOURS, shorten
from judge.report.pointers import pointer, spell_pointer
from judge.report.terminal import say
from judge.status import Status
from judge.verdict import Verdict
from runner.suite.job import Run
from runner.suite.outcome import SuiteOutcome
from scenarios.format.loading import BUNDLED
from scenarios.format.step import CHECKS
from scenarios.game import log_marks
from scenarios.generators.barrier import PREFIX

VARIANTS = ("normal", "timeout", "timeout_paused", "retry", "seat_left")
# By path, so that a file of the same name in the mod checkout is not taken instead.
FILES = [str(BUNDLED / f"{PREFIX}{variant}.json") for variant in VARIANTS]
NEEDS_A_PERSON = "needs a person"


class LiveCheck(NamedTuple):
    title: str
    checks: Sequence[str]  # with none, the host's log is searched for event waits
    variants: Sequence[str]
    left_to_a_person: bool = False  # in part


LIVE_CHECKS = (
    LiveCheck("Admission", ["admission"], ["normal"]),
    LiveCheck("No damage in the hold", ["hold-no-damage"], VARIANTS),
    LiveCheck("Normal start", ["fight-starts"], ["normal"], left_to_a_person=True),
    LiveCheck("Timeout", ["admission-timeout"], ["timeout", "timeout_paused"]),
    LiveCheck("Saves", ["protected-files"], VARIANTS),
    LiveCheck("No event wait", [], VARIANTS),
    LiveCheck("Route back", ["admission-retry", "hold-no-damage", "protected-files"], ["retry"]),
)


class LiveCheckRow(NamedTuple):
    verdict: str
    message: str
    evidence: str = ""


def _finding(name: str, verdict: Verdict) -> Finding:
    """The check's worst finding. If the run never reached it, it is made on the whole run."""
    made = [entry.finding for entry in verdict.checks if entry.name == name and not entry.standing]
    return worst(made) if made else apply_check(CHECKS[name](), verdict.evidence)


def _event_waits(verdict: Verdict) -> Finding:
    with suppress(Concluded):
        log = verdict.evidence.game_log(0)
        if waits := [line for mark in log_marks.RELEASE_MET_EVENT for line in log.find(mark)]:
            return passed("a release met an event", waits).with_warnings(waits[0].text)
        if releases := list(log.find(log_marks.HOLD_RELEASED)):
            return passed("no release waited for an event or passed through one", releases)
    return inconclusive("the host's log shows no release")


def _row(check: LiveCheck, runs: Mapping[str, Sequence[Run]]) -> LiveCheckRow:
    if missing := [variant for variant in check.variants if not runs.get(variant)]:
        return LiveCheckRow(Status.INCONCLUSIVE, f"{PREFIX}{missing[0]} was not run")
    found = [
        (finding, run)
        for variant in check.variants
        for run in runs[variant]
        for finding in [_finding(name, run.verdict) for name in check.checks]
        or [_event_waits(run.verdict)]
    ]
    if not check.checks:
        found.sort(key=lambda pair: not pair[0].warnings)
    chief = worst(finding for finding, _ in found)
    run = next(run for finding, run in found if finding is chief)
    spots = [spot for spot in chief.at if isinstance(spot, Line)] or chief.at
    where = [spell_pointer(pointer(run.verdict.evidence, spot)) for spot in spots[:1]]
    evidence = "    ".join([run.folder.name, *where])
    message = "; ".join([chief.message, *chief.warnings[:1]])
    if chief.holds and (check.left_to_a_person or (chief.warnings and not check.checks)):
        return LiveCheckRow(NEEDS_A_PERSON, message, evidence)
    return LiveCheckRow(chief.status, message, evidence)


def _rows(outcome: SuiteOutcome) -> Iterator[LiveCheckRow]:
    runs: dict[str, list[Run]] = {}
    for run in outcome.counted:
        runs.setdefault(run.verdict.evidence.header.scenario.removeprefix(PREFIX), []).append(run)
    builds = {str(run.verdict.evidence.header.build.get("files")) for run in outcome.counted}
    for check in LIVE_CHECKS:
        row = _row(check, runs)
        if len(builds) > 1 and row.verdict != Status.FAIL:
            row = LiveCheckRow(Status.INCONCLUSIVE, "the runs were not all made on one build")
        yield row


def show_live_checks(outcome: SuiteOutcome) -> list[str]:
    """Print the table. Gives the rows that do not hold, which keep the suite from passing."""
    gaps = []
    lead = "SIMULATED " if outcome.rig == "simulated" else ""
    say(f"\nThe barrier's live checks, on the {outcome.rig} rig", "bold")
    for number, (check, row) in enumerate(zip(LIVE_CHECKS, _rows(outcome), strict=True), 1):
        verdict = lead + (row.verdict if row.verdict == NEEDS_A_PERSON else row.verdict.upper())
        colour = "cyan" if row.verdict == NEEDS_A_PERSON else COLOURS[Status(row.verdict)]
        text = f"{number}  {check.title:<21}  {verdict:<{len(lead) + 14}}  {shorten(row.message)}"
        say(f"{text}  [{row.evidence}]" if row.evidence else text, colour)
        if row.verdict not in (NEEDS_A_PERSON, Status.PASS):
            gaps.append(f"live check {number} is {row.verdict}")
    return gaps
