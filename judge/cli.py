"""The `judge` command."""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from inspect import getdoc
from pathlib import Path

from judge.evidence.journal import UnreadableRun
from judge.evidence.loading import load_logs, load_run
from judge.evidence.model import Evidence
from judge.report.console import show_verdict
from judge.report.data import report_json
from judge.report.terminal import say
from judge.selection import checks_for
from judge.verdict import Verdict, exit_code, judge_run
from scenarios.format.problems import InvalidScenario
from scenarios.format.step import CHECKS
from scenarios.suggestion import suggest

INVALID_SCENARIO = 1
BAD_USAGE = 2


def _parser() -> ArgumentParser:
    parser = ArgumentParser("judge", description="Judge recorded runs, with no rig.")
    add = parser.add_argument
    add("runs", nargs="*", type=Path, metavar="RUN", help="a run folder, or a zip of one")
    add("--scenario", type=Path, metavar="FILE", help="judge this edited scenario instead")
    add("--check", action="append", default=[], metavar="NAME", help="also make this check")
    add("--log", action="append", default=[], type=Path, help="a bare game log; the host's first")
    add("--relay-log", type=Path, metavar="LOG", help="the relay's output, to go with --log")
    add("--json", action="store_true", help="print the report as JSON")
    add("--list", action="store_true", help="describe the named checks")
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    parser = _parser()
    options = parser.parse_intermixed_args(argv)
    if options.list:
        _list_checks()
        return 0
    for name in options.check:
        if name not in CHECKS:
            parser.error(f"unknown check {name!r}; {suggest(name, CHECKS)}")
    if bool(options.runs) == bool(options.log):
        parser.error("give either run folders or --log files")
    if options.log and options.scenario:
        parser.error("--scenario needs a run folder; bare logs have no steps")
    verdicts, unreadable = [], False
    for run in options.runs or [None]:
        try:
            verdicts.append(_judge(run, options))
        except InvalidScenario as error:
            say(str(error), error=True)
            return INVALID_SCENARIO
        except UnreadableRun as error:
            say(f"{run or 'the logs'} cannot be judged: {error}", error=True)
            unreadable = True
    _show(verdicts, options)
    return BAD_USAGE if unreadable else exit_code(verdicts)


def _list_checks() -> None:
    for name, check in CHECKS.items():
        say(f"{name + '*' * check.logs_only:<20}{(getdoc(check) or '').splitlines()[0]}")
    say("\n* needs only logs, so it works with --log")


def _judge(run: Path | None, options: Namespace) -> Verdict:
    evidence = load_run(run) if run else load_logs(options.log, options.relay_log)
    if options.scenario:
        evidence = _edited(evidence, options.scenario)
    return judge_run(evidence, checks_for(evidence, options.check))


def _edited(evidence: Evidence, path: Path) -> Evidence:
    from judge.editing import with_scenario
    from scenarios.format.loading import parse_scenario, read_or_refuse

    scenario, _ = parse_scenario(read_or_refuse(path), path, evidence.header.foreign_steps)
    return with_scenario(evidence, scenario)


def _show(verdicts: Sequence[Verdict], options: Namespace) -> None:
    if not options.json:
        for verdict in verdicts:
            show_verdict(verdict)
    elif len(options.runs) > 1:
        say(f"[{','.join(map(report_json, verdicts))}]")
    elif verdicts:
        say(report_json(verdicts[0]))
