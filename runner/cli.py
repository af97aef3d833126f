"""The `runner` command. What `--validate` does not need is imported where it is used."""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from judge.own_checks_file import loaded_checks_file
from judge.report.terminal import say
from judge.status import ExitCode
from runner.json_answer import json_answer
from runner.line_warnings import build_under_test, line_warnings
from runner.options import check_usage, make_parser, where_it_would_run
from runner.own_files import load_own_files
from runner.rig.config import RigConfig, choose_rig, find_checkout
from runner.rig.interface import RigUnavailable
from runner.selection import Selection, files_here, select
from runner.validation import show_validation


def main(argv: Sequence[str] | None = None) -> int:
    try:
        return _command(argv)
    except SystemExit as ended:
        if ended.code == ExitCode.BAD_USAGE:
            _withdraw_earlier_results(where_it_would_run(argv))
        raise
    except RigUnavailable as error:
        say(f"the rig is unavailable: {error}", error=True)
        return ExitCode.RIG_UNAVAILABLE
    except KeyboardInterrupt:
        say("interrupted before anything was started", error=True)
        return ExitCode.INCONCLUSIVE


def _command(argv: Sequence[str] | None) -> int:
    parser = make_parser()
    options = parser.parse_intermixed_args(argv)
    if options.list_faults:
        from runner.rig.simulated.faults import FAULTS

        say("\n".join(f"{name:<22}{defect}" for name, defect in FAULTS.items()))
        return ExitCode.OK
    check_usage(parser, options)
    if not (options.validate or options.doctor):
        _withdraw_earlier_results(options)
    if options.live_checks:
        from runner.suite.live_checks import FILES

        options.files = FILES
    if options.scheduler is not None:
        from runner.cluster.cli import endpoint_or_exit

        options.scheduler = endpoint_or_exit(parser, options.scheduler, options.tls)
    with json_answer(wanted=options.json and not options.validate) as answer:
        return _on_its_rig(parser, options, answer)


def _on_its_rig(parser: ArgumentParser, options: Namespace, answer: dict[str, Any]) -> int:
    config = _rig_config(options)
    if config and (options.seed is not None or options.fault):
        parser.error("--seed and --fault are for the simulated rig; add --rig simulated")
    if config and options.jobs > 1:
        parser.error("--jobs is for the simulated rig; a live rig plays one run at a time")
    if config and options.doctor:
        from runner.doctor import doctor

        return doctor(config, options.boot)
    return _validate_and_run(options, config, answer)


def _rig_config(options: Namespace) -> RigConfig | None:
    # What starts nothing on this PC need not ask which rig a file in a checkout is meant for.
    names = [] if options.validate or options.scheduler else options.files
    given = [path for name in names for path in files_here(name)]
    option = "live" if options.doctor and options.rig is None else options.rig
    return choose_rig(option, Path.cwd(), given)


def _checkout(config: RigConfig | None) -> Path | None:
    return config.checkout if config else find_checkout(Path.cwd())


def _out_folder(options: Namespace, config: RigConfig | None) -> Path:
    kind = "scenarios" if config or options.scheduler else "simulated"
    return Path(options.out or (_checkout(config) or Path.cwd()) / "build" / kind)


def _withdraw_earlier_results(options: Namespace) -> None:
    """Delete the last suite's results, so that a refused command never leaves `ok: true`."""
    from runner.suite.results import withdraw_results

    try:
        config = _rig_config(options)
    except RigUnavailable:  # a live rig was meant, most likely that of the folder around
        config = RigConfig.of_checkout(find_checkout(Path.cwd()) or Path.cwd())
    withdraw_results(_out_folder(options, config), live_checks=options.live_checks)


def _rig_file_around(config: RigConfig | None) -> RigConfig | None:
    """The simulated rig takes own code, `lines` and `waive` from a rig.yaml, and no more."""
    try:
        return config or choose_rig(None, Path.cwd(), [])
    except RigUnavailable as error:
        say(f"warning: its steps, checks and waivers are left out: {error}", error=True)
        return None


def _validate_and_run(options: Namespace, config: RigConfig | None, answer: dict[str, Any]) -> int:
    around = _rig_file_around(config)
    steps, checks, waived = (
        (around.steps, around.checks, around.waive) if around else (None, None, {})
    )
    own_steps = load_own_files(steps, options.checks or checks, waived)
    game_films = not config or config.clips != "screen"
    selection = select(options.files, _checkout(config), game_films=game_films)
    for remark in () if options.quiet else selection.remarks:
        say(remark, error=options.validate)
    for why in selection.refused.values():
        say(why, error=True)
    is_simulated = not (config or options.validate or options.scheduler)
    build = build_under_test(config, around.lines if around else (), is_simulated=is_simulated)
    for warning in (each for file in selection.files for each in line_warnings(file, build)):
        say(f"warning: {warning}", error=True)
    if options.validate:
        is_one_file = len(selection.files) + len(selection.refused) == 1
        is_folder = any(Path(name).is_dir() for name in options.files)
        show_validation(selection, with_table=is_folder or not is_one_file)
    if options.validate or not selection.files:
        answer["error"] = "\n".join(selection.refused.values())
        return ExitCode.FAILED if selection.refused else ExitCode.OK
    return _run(options, config, selection, around, own_steps, answer)


def _until_step(options: Namespace, selection: Selection) -> int | None:
    from scenarios.format.step_names import step_named

    if options.until is None:
        return None
    if len(selection.files) > 1 or options.repeat > 1 or options.retry or options.resume:
        make_parser().error("--until is for one run of one FILE")
    try:
        return step_named(selection.files[0].scenario, options.until)
    except ValueError as error:
        make_parser().error(f"--until: {error}")


def _run(
    options: Namespace,
    config: RigConfig | None,
    selection: Selection,
    around: RigConfig | None,
    own_steps: tuple[str, ...],
    answer: dict[str, Any],
) -> int:
    from runner.suite.command import executors_here, run_suite
    from runner.suite.executor import RigSetup
    from runner.suite.job import SuiteScenario
    from runner.suite.running import SuiteRequest
    from runner.suite.summary import summary_data

    checkout, out = _checkout(config) or Path.cwd(), _out_folder(options, config)
    setup = RigSetup.of(config, checkout, out, video=not options.no_video)
    setup = replace(setup, seed=1 if options.seed is None else options.seed, fault=options.fault)
    setup = setup.with_settings(
        foreign_steps=own_steps,
        steps_file=around.steps if around else None,
        checks_file=loaded_checks_file(),
        lines=around.lines if around else (),
        waive=around.waive if around else {},
        until_step=_until_step(options, selection),
        hold_on_failure=options.hold_on_failure,
    )
    request = SuiteRequest(
        names=options.files,
        cases=[SuiteScenario.of(file) for file in selection.files],
        refused=selection.refused,
        settings=setup.settings,
        repeat=options.repeat,
        retries=options.retry,
        resume=options.resume,
        live_checks=options.live_checks,
        stop_on_fail=options.stop_on_fail,
        quiet=options.quiet,
    )
    if options.scheduler:
        from runner.cluster.remote_executor import remote_executors

        executors = remote_executors(options.scheduler, video=not options.no_video)
    else:
        jobs = min(options.jobs, len(request.cases) * request.repeat)
        executors = executors_here(setup, jobs, quiet=options.quiet)
    outcome = run_suite(request, executors)
    answer |= summary_data(outcome, with_reports=options.json)
    return outcome.exit_code
