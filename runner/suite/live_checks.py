"""The barrier's seven live checks, as seven rows from one suite of its scenarios."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from judge.checks import apply_check
from judge.evidence.log import Line
from judge.finding import Concluded, Finding, inconclusive, passed, worst
from judge.report.console import COLOURS, shorten
from judge.report.markdown import listed, table
from judge.report.plain_json import json_text
from judge.report.pointers import pointer, spell_pointer
from judge.report.provenance import build_facts
from judge.report.terminal import say
from judge.report.writing import as_bytes, replacing
from judge.status import Status
from judge.verdict import Verdict
from runner.suite.job import Run
from runner.suite.outcome import SuiteOutcome
from runner.suite.results import LIVE_CHECKS_JSON, LIVE_CHECKS_MARKDOWN
from scenarios.format.loading import BUNDLED
from scenarios.format.step import CHECKS, Check
from scenarios.game import log_marks
from scenarios.generators.barrier import PREFIX

VARIANTS = ("normal", "timeout", "timeout_paused", "retry")
# By path, so that a file of the same name in the mod checkout is not taken instead.
FILES = [str(BUNDLED / f"{PREFIX}{variant}.json") for variant in VARIANTS]
NEEDS_A_PERSON = "needs a person"
RUNS_OWN = ("scenario", "seed")


class LiveCheck(NamedTuple):
    title: str
    checks: Sequence[str]  # with none, the host's log is searched for event waits
    variants: Sequence[str]
    left_to_a_person: bool = False  # in part
    # Its runs' asserts and waits count too, such as that the pause menu was open at the deadline.
    needs_its_steps: bool = False


LIVE_CHECKS = (
    LiveCheck("Admission", ["admission"], ["normal"]),
    LiveCheck("No damage in the hold", ["hold-no-damage"], VARIANTS),
    LiveCheck("Normal start", ["fight-starts"], ["normal"], left_to_a_person=True),
    LiveCheck(
        "Timeout", ["admission-timeout"], ["timeout", "timeout_paused"], needs_its_steps=True
    ),
    LiveCheck("Saves", ["protected-files"], VARIANTS),
    LiveCheck("No event wait", [], VARIANTS),
    LiveCheck("Route back", ["admission-retry", "hold-no-damage", "protected-files"], ["retry"]),
)


class LiveCheckRow(NamedTuple):
    verdict: str
    message: str
    evidence: str = ""
    runs: Sequence[str] = ()  # the folder of each run that it counts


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


def _findings(check: LiveCheck, verdict: Verdict) -> list[Finding]:
    made = [_finding(name, verdict) for name in check.checks] or [_event_waits(verdict)]
    if not check.needs_its_steps:
        return made
    return made + [step.finding for step in verdict.steps if not isinstance(step.step, Check)]


def _row(check: LiveCheck, runs: Mapping[str, Sequence[Run]]) -> LiveCheckRow:
    if missing := [variant for variant in check.variants if not runs.get(variant)]:
        return LiveCheckRow(Status.INCONCLUSIVE, f"{PREFIX}{missing[0]} was not run")
    counted = [run for variant in check.variants for run in runs[variant]]
    found = [(finding, run) for run in counted for finding in _findings(check, run.verdict)]
    if not check.checks:
        found.sort(key=lambda pair: not pair[0].warnings)
    chief = worst(finding for finding, _ in found)
    run = next(run for finding, run in found if finding is chief)
    spots = [spot for spot in chief.at if isinstance(spot, Line)] or chief.at
    where = [spell_pointer(pointer(run.verdict.evidence, spot)) for spot in spots[:1]]
    evidence = "    ".join([run.folder.name, *where])
    message = "; ".join([chief.message, *chief.warnings[:1]])
    if chief.holds and len(counted) > 1:
        message = f"holds in {len(counted)} runs; in one, {message}"
    is_open = chief.holds and (check.left_to_a_person or (chief.warnings and not check.checks))
    folders = [run.folder.name for run in counted]
    return LiveCheckRow(NEEDS_A_PERSON if is_open else chief.status, message, evidence, folders)


def _rows(outcome: SuiteOutcome) -> Iterator[LiveCheckRow]:
    runs: dict[str, list[Run]] = {}
    for run in outcome.counted:
        runs.setdefault(run.verdict.evidence.header.scenario.removeprefix(PREFIX), []).append(run)
    builds = _builds(outcome)
    for check in LIVE_CHECKS:
        row = _row(check, runs)
        if len(builds) > 1 and row.verdict != Status.FAIL:
            row = LiveCheckRow(Status.INCONCLUSIVE, "the runs were not all made on one build")
        yield row


def report_live_checks(outcome: SuiteOutcome) -> list[str]:
    """Print the table and save it. Gives what keeps the suite from passing."""
    lead = "SIMULATED " if outcome.rig == "simulated" else ""
    title = f"The barrier's live checks, on the {outcome.rig} rig"
    say(f"\n{title}", "bold")
    gaps, rows, cells = [], [], []
    for number, (check, row) in enumerate(zip(LIVE_CHECKS, _rows(outcome), strict=True), 1):
        verdict = lead + (row.verdict if row.verdict == NEEDS_A_PERSON else row.verdict.upper())
        colour = "cyan" if row.verdict == NEEDS_A_PERSON else COLOURS[Status(row.verdict)]
        text = f"{number}  {check.title:<21}  {verdict:<{len(lead) + 14}}  {shorten(row.message)}"
        say(f"{text}  [{row.evidence}]" if row.evidence else text, colour)
        rows.append({"number": number, "title": check.title, **row._asdict()})
        cells.append((number, check.title, verdict, row.message, row.evidence))
        if row.verdict not in (NEEDS_A_PERSON, Status.PASS):
            gaps.append(f"live check {number} is {row.verdict}")
    builds = _builds(outcome)
    facts = dict.fromkeys(f"{name}: {text}" for b in builds for name, text in build_facts(b))
    blocks = [f"# {title}", table("# | Check | Verdict | Finding | Evidence", cells)]
    texts = {
        LIVE_CHECKS_JSON: json_text({"rig": outcome.rig, "builds": builds, "checks": rows}),
        LIVE_CHECKS_MARKDOWN: "\n\n".join([*blocks, *listed("Build", facts)]),
    }
    for name, text in texts.items():
        try:
            with replacing(outcome.out / name) as file:
                file.write(as_bytes(f"{text}\n"))
            say(f"table: {outcome.out / name}")
        except OSError as error:
            gaps.append(f"cannot write {outcome.out / name}: {error}")
    return gaps


def _builds(outcome: SuiteOutcome) -> list[dict[str, Any]]:
    """The build of the first run on each set of files, without what is that run's own."""
    builds: dict[str, dict[str, Any]] = {}
    for run in outcome.counted:
        build = run.verdict.evidence.header.build
        shared = {key: value for key, value in build.items() if not key.startswith(RUNS_OWN)}
        builds.setdefault(str(build.get("files")), shared)
    return list(builds.values())
