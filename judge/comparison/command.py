"""`judge RUN --against GOOD...`"""

from collections.abc import Sequence
from pathlib import Path

from judge.comparison.telling import compare, summary, text_lines
from judge.evidence.journal import MALFORMED, UnreadableRun
from judge.evidence.loading import load_run
from judge.output_files import save_reports
from judge.report.console import show_headline
from judge.report.plain_json import json_text
from judge.report.terminal import say
from judge.report.writing import Reports
from judge.status import ExitCode
from judge.verdict import Verdict, judge_run, overall_status
from judge.wildcards import is_pattern, matches


def show_comparison(run: Path, names: Sequence[Path], out: Path | None, as_json: bool) -> int:
    """Gives the exit code, which is that of `judge RUN`."""
    verdict = _judged(run)
    paths = [path for name in names for path in _expanded(name, run)]
    goods = {str(path): _judged(path) for path in {path.resolve(): path for path in paths}.values()}
    try:
        comparison = compare(verdict, goods)
    except MALFORMED as error:
        raise UnreadableRun(f"a journal of these runs has a damaged record: {error!r}") from None
    for warning in comparison["warnings"]:
        say(f"warning: {warning}", "yellow", error=True)
    if as_json:
        say(json_text(comparison))
    else:
        show_headline(verdict)
        say("\n".join([summary(comparison), *text_lines(comparison)]))
    if out and not save_reports(Reports(verdict, against=comparison), out, quiet=as_json):
        return ExitCode.BAD_USAGE
    return overall_status([verdict]).exit_code


def _expanded(name: Path, run: Path) -> list[Path]:
    if not is_pattern(str(name)):
        return [name]
    return [path for path in matches(str(name)) if path.resolve() != run.resolve()] or [name]


def _judged(path: Path) -> Verdict:
    try:
        evidence = load_run(path)
    except UnreadableRun as error:
        raise UnreadableRun(f"{path} cannot be compared: {error}") from None
    if not evidence.logs:
        raise UnreadableRun(f"{path} cannot be compared: it has no logs")
    return judge_run(evidence)
