"""The `runner` command. Each of its uses imports only what it needs, so that `--eval` is quick."""

import sys
from collections.abc import Sequence

from judge.report.terminal import say
from judge.status import ExitCode
from runner.options import check_usage, is_for_the_keeper, make_parser, where_it_would_run
from runner.rig.interface import RigUnavailable


def main(argv: Sequence[str] | None = None) -> int:
    try:
        return _command(sys.argv[1:] if argv is None else argv)
    except SystemExit as ended:
        if ended.code == ExitCode.BAD_USAGE:
            from runner.preparation import withdraw_earlier_results

            withdraw_earlier_results(where_it_would_run(argv))
        raise
    except RigUnavailable as error:
        say(f"the rig is unavailable: {error}", error=True)
        return ExitCode.RIG_UNAVAILABLE
    except KeyboardInterrupt:
        say("interrupted before anything was started", error=True)
        return ExitCode.INCONCLUSIVE


def _command(argv: Sequence[str]) -> int:
    parser = make_parser()
    options = parser.parse_intermixed_args(argv)
    if options.list_faults:
        from runner.rig.simulated.faults import FAULTS

        say("\n".join(f"{name:<23} {defect}" for name, defect in FAULTS.items()))
        return ExitCode.OK
    check_usage(parser, options)
    if is_for_the_keeper(options):
        from runner.kept.client import ask_keeper

        return ask_keeper(options, argv)
    from runner.plain_run import run_plainly

    return run_plainly(parser, options)
