"""The `controls` command."""

import json
import os
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path

from controls.results import Refused, Results
from controls.run_controls import try_run, try_scenario
from controls.table import show
from judge.evidence.files import REPORT
from judge.evidence.journal import UnreadableRun
from judge.evidence.records import JOURNAL
from judge.own_checks_file import checks_named_around, load_own_checks
from judge.own_code import UnloadableCode
from judge.report.terminal import say
from judge.selection import check_name_mistakes
from judge.status import ExitCode
from scenarios.format.problems import InvalidScenario

MOST_JOBS = 4


def _parser() -> ArgumentParser:
    parser = ArgumentParser("controls", description="Prove that checks and asserts can fail.")
    add = parser.add_argument
    add("subject", metavar="RUN|FILE", help="a run that passed, or a scenario to simulate")
    add("--json", action="store_true", help="print the results as JSON")
    add("--check", action="append", default=[], metavar="NAME", help="also make and try this check")
    add("--checks", type=Path, metavar="FILE.py", help="your own checks; by default rig.yaml's")
    add("--no-video", action="store_true", help="do not film FILE's clean run")
    return parser


def _is_run(path: Path) -> bool:
    return path.is_dir() or path.suffix.lower() == ".zip" or path.name in (JOURNAL, REPORT)


def _try(options: Namespace) -> Results:
    path = Path(options.subject)
    if _is_run(path):
        return try_run(path, options.check)
    jobs = min(os.cpu_count() or 1, MOST_JOBS)
    return try_scenario(options.subject, options.check, video=not options.no_video, jobs=jobs)


def main(argv: Sequence[str] | None = None) -> int:
    parser = _parser()
    options = parser.parse_args(argv)
    if not options.subject.strip():
        parser.error("an empty argument names no run or file")
    try:
        runs = filter(_is_run, [Path(options.subject)])
        load_own_checks(options.checks or checks_named_around(Path.cwd(), runs))
    except UnloadableCode as error:
        parser.error(str(error))
    for mistake in check_name_mistakes(options.check):
        parser.error(mistake)
    try:
        results = _try(options)
    except InvalidScenario as error:
        say(str(error), error=True)
        return ExitCode.FAILED
    except OSError as error:
        say(str(error), error=True)
        return ExitCode.BAD_USAGE
    except (Refused, UnreadableRun) as error:
        say(f"{options.subject} is refused: {error}", error=True)
        return ExitCode.BAD_USAGE
    except KeyboardInterrupt:
        return ExitCode.INTERRUPTED
    if options.json:
        say(json.dumps(results.to_json(), indent=2))
    else:
        show(results)
    return ExitCode.OK if results.ok else ExitCode.FAILED
