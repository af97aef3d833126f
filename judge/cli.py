"""The `judge` command."""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from inspect import getdoc
from pathlib import Path
from typing import Any

from judge.checks.waivers import waiver_mistakes
from judge.evidence.files import REPORT
from judge.evidence.journal import UnreadableRun
from judge.evidence.loading import load_logs, load_run
from judge.evidence.model import Evidence
from judge.output_files import out_folders, save_pack, save_reports
from judge.own_checks_file import checks_named_around, load_own_checks
from judge.own_code import UnloadableCode
from judge.report.console import show_verdict
from judge.report.control_results import read_control_results
from judge.report.provenance import Rejudged
from judge.report.terminal import say
from judge.report.writing import Reports
from judge.scenario_on_logs import with_applied_scenario
from judge.selection import check_name_mistakes
from judge.status import ExitCode
from judge.verdict import judge_run, overall_status
from scenarios.documents import DocumentError
from scenarios.format.problems import InvalidScenario
from scenarios.format.step import CHECKS


def _parser() -> ArgumentParser:
    parser = ArgumentParser("judge", description="Judge recorded runs, with no rig.")
    add = parser.add_argument
    add("runs", nargs="*", type=Path, metavar="RUN", help="a run folder, or a zip of one")
    add("--scenario", type=Path, metavar="FILE", help="apply this file to the run or the logs")
    add("--check", action="append", default=[], metavar="NAME", help="also make this check")
    add("--checks", type=Path, metavar="FILE.py", help="your own checks; by default rig.yaml's")
    add("--log", action="append", default=[], type=Path, help="a bare game log; the host's first")
    add("--relay-log", type=Path, metavar="LOG", help="the relay's output, to go with --log")
    add("--json", action="store_true", help="print the report as JSON")
    add("--out", type=Path, metavar="DIR", help="write the reports here, with the clips")
    add("--controls", type=Path, metavar="FILE", help="show this output of `controls --json`")
    add("--pack", nargs="?", const="", metavar="ZIP", help="zip the run for a reviewer")
    add("--against", nargs="+", type=Path, metavar="GOOD", help="say what differs from these runs")
    add("--history", action="store_true", help="sum up many runs; RUN may be a folder of them")
    add("--csv", type=Path, metavar="FILE", help="with --history: also write the tables here")
    add("--list", action="store_true", help="describe the named checks")
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    parser = _parser()
    options = parser.parse_intermixed_args(argv)
    _load_own_checks(parser, options)
    if options.list:
        _list_checks()
        return ExitCode.OK
    if options.against:
        return _against(parser, options)
    if options.history or options.csv:
        return _history(parser, options)
    return _judge_each(parser, options)


def _judge_each(parser: ArgumentParser, options: Namespace) -> int:
    if options.pack and not options.runs and not options.log:  # judge --pack RUN
        options.runs, options.pack = [Path(options.pack)], ""
    _check_usage(parser, options)
    try:
        controls = read_control_results(options.controls) if options.controls else None
    except DocumentError as error:
        parser.error(f"--controls {options.controls}: {error}")
    judged, went_well = [], True
    runs = options.runs or [None]
    for run, out in zip(runs, out_folders(options.out, runs), strict=True):
        try:
            judged.append((run, out, _judge(run, options, controls)))
        except InvalidScenario as error:
            say(str(error), error=True)
            return ExitCode.FAILED
        except UnreadableRun as error:
            say(f"{run or 'the logs'} cannot be judged: {error}", error=True)
            went_well = False
    if options.json:
        _print_json([reports for *_, reports in judged], options)
    for run, out, reports in judged:
        if not options.json:
            show_verdict(reports.verdict)
        went_well &= save_reports(reports, out, quiet=options.json)
        if run and options.pack is not None:
            pack = Path(options.pack) if options.pack else None
            went_well &= save_pack(reports, run, pack, quiet=options.json)
    status = overall_status(reports.verdict for *_, reports in judged)
    return status.exit_code if went_well else ExitCode.BAD_USAGE


def _load_own_checks(parser: ArgumentParser, options: Namespace) -> None:
    try:
        load_own_checks(options.checks or checks_named_around(Path.cwd(), options.runs))
    except UnloadableCode as error:
        parser.error(str(error))


def _check_usage(parser: ArgumentParser, options: Namespace) -> None:
    for mistake in check_name_mistakes(options.check):
        parser.error(mistake)
    if bool(options.runs) == bool(options.log):
        parser.error("give either run folders or --log files")
    if options.log and options.pack is not None:
        parser.error("--pack needs a run folder")
    if options.pack and not options.pack.lower().endswith(".zip"):
        parser.error(f"--pack {options.pack}: the name must end in .zip; put runs before --pack")
    if len(options.runs) > 1 and (options.pack or options.controls):
        parser.error(f"{'--pack ZIP' if options.pack else '--controls'} goes with one run")


def _against(parser: ArgumentParser, options: Namespace) -> int:
    from judge.comparison.command import show_comparison

    others = (options.scenario, options.check, options.log, options.relay_log, options.controls)
    wants_more = any(others) or options.history or options.csv or options.pack is not None
    if len(options.runs) != 1 or wants_more:
        parser.error("usage of --against: judge RUN --against GOOD... [--out DIR] [--json]")
    try:
        return show_comparison(options.runs[0], options.against, options.out, options.json)
    except (UnreadableRun, OSError) as error:
        say(str(error), error=True)
        return ExitCode.BAD_USAGE


def _history(parser: ArgumentParser, options: Namespace) -> int:
    from judge.history.command import show_history

    others = (options.scenario, options.check, options.log, options.relay_log, options.controls)
    if not (options.history and options.runs) or any(others) or options.pack is not None:
        parser.error("usage of history: judge RUN... --history [--csv FILE] [--out DIR] [--json]")
    if options.csv and options.csv.suffix.lower() != ".csv":
        parser.error(f"--csv {options.csv}: the name must end in .csv; put runs before --csv")
    try:
        show_history(options.runs, options.csv, options.out, options.json)
    except (UnreadableRun, OSError) as error:
        say(str(error), error=True)
        return ExitCode.BAD_USAGE
    return ExitCode.OK


def _list_checks() -> None:
    for name, check in CHECKS.items():
        marks = "*" * check.logs_only + "+" * bool(check.required_keys())
        say(f"{name + marks:<19} {(getdoc(check) or '').partition('\n')[0]}")
    say("\n* needs only logs, so it works with --log")
    say("+ has fields that must be given, so it goes in a scenario file and not after --check")


def _judge(run: Path | None, options: Namespace, controls: dict[str, Any] | None) -> Reports:
    evidence = load_run(run) if run else load_logs(options.log, options.relay_log)
    if options.scenario:
        evidence = _with_file(evidence, options.scenario, len(options.log))
    verdict = judge_run(evidence, options.check)
    if not run or not (options.scenario or options.check):
        return Reports(verdict, controls)
    edited = str(options.scenario) if options.scenario else None
    return Reports(verdict, controls, Rejudged(edited, list(dict.fromkeys(options.check))))


def _with_file(evidence: Evidence, path: Path, bare_logs: int) -> Evidence:
    from judge.editing import with_scenario
    from scenarios.format.loading import parse_scenario, read_or_refuse

    document, foreign = read_or_refuse(path), evidence.header.foreign_steps
    scenario, warnings = parse_scenario(document, path, foreign, bare_logs)
    for warning in warnings:
        say(f"warning: {warning}", "yellow", error=True)
    if mistakes := [
        f"{path}: waive: {why}" for why in waiver_mistakes(w.rule for w in scenario.waive)
    ]:
        raise InvalidScenario(mistakes)
    return (with_applied_scenario if bare_logs else with_scenario)(evidence, scenario)


def _print_json(judged: Sequence[Reports], options: Namespace) -> None:
    texts = [reports.text(REPORT) for reports in judged]
    if len(options.runs) > 1:
        say(f"[{','.join(texts)}]")
    elif texts:
        say(texts[0])
