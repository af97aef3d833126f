"""Ask the judge about a test's evidence."""

import io
import json
import logging
from collections.abc import Iterable, Sequence
from contextlib import redirect_stdout
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any, Self

from judge.checks import apply_check, apply_standing_rules
from judge.evidence.journal_format import LinesKnown
from judge.evidence.loading import from_logs, load_run
from judge.evidence.log import LogFile
from judge.evidence.model import Evidence
from judge.evidence.records import RELAY_LOG, SeatRecord
from judge.finding import Finding
from judge.report.console import show_verdict
from judge.report.data import report_json
from judge.selection import choose_checks
from judge.status import Status
from judge.testing.given_checks import GivenCheck, as_check
from judge.testing.spoilable_run import SpoilableRun
from judge.verdict import Verdict, judge_run

type LogText = str | bytes | Sequence[str]  # a log's whole text, or its lines
type GivenRun = SpoilableRun | Evidence | str | PathLike[str]

# pytest shows this level beside a failed test. Without pytest, nothing is printed.
_shown_on_failure = logging.getLogger("judge.testing")
_shown_on_failure.setLevel(logging.INFO)


class Report(dict[str, Any]):
    """The object of report.json. `text` is what the `judge` command would print."""

    def __init__(self, verdict: Verdict) -> None:
        super().__init__(json.loads(report_json(verdict)))
        with redirect_stdout(io.StringIO()) as printed:
            show_verdict(verdict)
        self.text = printed.getvalue().rstrip()
        _shown_on_failure.info("\n%s", self.text)

    def expect(self, status: str, saying: str = "") -> Self:
        """Require this status, and a rule's name or other words in what the judge says."""
        __tracebackhide__ = True
        if self["status"] != status or saying not in self.text:
            wanted = f"{status} with {saying!r}" if saying else status
            raise AssertionError(f"expected {wanted}, but the judge says:\n{self.text}")
        return self


def evidence_of(run: GivenRun) -> Evidence:
    if isinstance(run, SpoilableRun):
        return run.evidence()
    return run if isinstance(run, Evidence) else load_run(Path(run))


def report_on(run: GivenRun, checks: Iterable[GivenCheck] = ()) -> Report:
    """The whole verdict: on the run's steps, these checks and the standing ones."""
    if isinstance(checks, str | dict):
        raise TypeError(f"checks must be a list: [{checks!r}]")
    return Report(judge_run(evidence_of(run), list(map(as_check, checks))))


def _log_file(name: str, text: LogText) -> LogFile:
    if isinstance(text, PathLike):
        raise TypeError(f"give a log's text, not its path: {text!r}")
    if not isinstance(text, str | bytes):
        text = "".join(f"{line}\n" for line in text)
    data = text if isinstance(text, bytes) else text.encode()
    if data and not data.endswith(b"\n"):
        _shown_on_failure.info("%s has no last newline, so its last line may be left unread", name)
    return LogFile.of(name, data)


def judge_logs(
    host: LogText,
    friend: LogText,
    checks: Iterable[GivenCheck] = (),
    *,
    relay: LogText | None = None,
    can_log: Sequence[str] = (),
) -> Report:
    """As `judge --log HOST --log FRIEND --check NAME --json`, on the logs' text."""
    games = {"host.log": host, "friend.log": friend}
    texts = games if relay is None else games | {RELAY_LOG: relay}
    logs = {name: _log_file(name, text) for name, text in texts.items()}
    evidence = from_logs([SeatRecord(0, name, {}) for name in games], logs)
    return report_on(replace(evidence, other_records=[LinesKnown(declared=tuple(can_log))]), checks)


def finding_of(check: GivenCheck, run: GivenRun) -> Finding:
    """What this check alone finds, with no standing check beside it."""
    finding = apply_check(as_check(check), evidence_of(run))
    _shown_on_failure.info("%s", "\n".join([finding.message, *finding.details]))
    return finding


def outcome(check: GivenCheck, run: GivenRun) -> str:
    """For tables of cases: the status, or the cause of an inconclusive one, then the rule."""
    finding = finding_of(check, run)
    return f"{finding.cause or finding.status} {finding.rule}".strip()


def standing_failures(run: GivenRun) -> dict[str, Finding]:
    """The standing checks that fail, by name."""
    evidence = evidence_of(run)
    shown = choose_checks(evidence).standing
    findings = {check.called: apply_standing_rules(check, evidence, shown) for check in shown}
    return {name: finding for name, finding in findings.items() if finding.status is Status.FAIL}
