"""`runner` without kept games. What `--validate` does not need is imported where it is used."""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from judge.status import ExitCode
from runner import preparation
from runner.json_answer import json_answer
from runner.kept.client import refuse_if_kept
from runner.options import check_scheduler_usage, make_parser
from runner.rig.config import RigConfig
from runner.selection import Selection
from runner.validation import show_validation


def run_plainly(parser: ArgumentParser, options: Namespace) -> int:
    if not (options.validate or options.doctor):
        preparation.withdraw_earlier_results(options)
    if options.live_checks:
        from runner.suite.live_checks import FILES

        options.files = FILES
    with json_answer(wanted=options.json and not options.validate) as answer:
        return _on_its_rig(parser, options, answer)


def _on_its_rig(parser: ArgumentParser, options: Namespace, answer: dict[str, Any]) -> int:
    config = preparation.rig_config(options)
    _choose_workers(parser, options, config)
    if config and (options.seed is not None or options.fault):
        parser.error("--seed and --fault are for the simulated rig; add --rig simulated")
    if config and options.jobs > 1:
        parser.error("--jobs is for the simulated rig; a live rig plays one run at a time")
    if not (options.validate or options.scheduler):
        refuse_if_kept(config)
    if options.seats and options.doctor:
        from runner.cluster.seats.doctor import doctor_for_seats

        return doctor_for_seats(options.scheduler, options.seats)
    if config and options.doctor:
        from runner.doctor import doctor

        return doctor(config, options.boot)
    return _validate_and_run(options, config, answer)


def _choose_workers(parser: ArgumentParser, options: Namespace, config: RigConfig | None) -> None:
    """rig.yaml's scheduler and keys are for its seats, or for those of the command line."""
    if config and (options.seats or config.seats) and not options.validate:
        for key in ("seats", "scheduler", "tls"):
            setattr(options, key, getattr(options, key) or getattr(config, key))
    check_scheduler_usage(parser, options)
    if options.scheduler is not None:
        from runner.cluster.cli import endpoint_or_exit

        options.scheduler = endpoint_or_exit(parser, options.scheduler, options.tls)


def _validate_and_run(options: Namespace, config: RigConfig | None, answer: dict[str, Any]) -> int:
    around = preparation.rig_file_around(config)
    own_steps = preparation.load_own_code(options, around)
    selection = preparation.select_files(options, config, around)
    if options.validate:
        is_one_file = len(selection.files) + len(selection.refused) == 1
        is_folder = any(Path(name).is_dir() for name in options.files)
        show_validation(selection, with_table=is_folder or not is_one_file)
    if options.validate or not selection.files:
        answer["error"] = "\n".join(selection.refused.values())
        return ExitCode.FAILED if selection.refused else ExitCode.OK
    return _run(options, config, selection, around, own_steps, answer)


def _until_step(options: Namespace, selection: Selection) -> int | None:
    if options.until is None:
        return None
    if len(selection.files) > 1 or options.repeat > 1 or options.retry or options.resume:
        make_parser().error("--until is for one run of one FILE")
    try:
        return preparation.step_number(selection, "--until", options.until)
    except ValueError as error:
        make_parser().error(str(error))


def _run(
    options: Namespace,
    config: RigConfig | None,
    selection: Selection,
    around: RigConfig | None,
    own_steps: tuple[str, ...],
    answer: dict[str, Any],
) -> int:
    from runner.suite.command import executors_here, run_suite
    from runner.suite.job import SuiteScenario
    from runner.suite.running import SuiteRequest
    from runner.suite.summary import summary_data

    setup = preparation.rig_setup(options, config, around, own_steps).with_settings(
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
    if options.seats:
        from runner.cluster.seats.executor import seats_executor

        executors = seats_executor(options.scheduler, options.seats, setup, quiet=options.quiet)
    elif options.scheduler:
        from runner.cluster.remote_executor import remote_executors

        executors = remote_executors(options.scheduler, video=not options.no_video)
    else:
        jobs = min(options.jobs, len(request.cases) * request.repeat)
        executors = executors_here(setup, jobs, quiet=options.quiet)
    outcome = run_suite(request, executors)
    answer |= summary_data(outcome, with_reports=options.json)
    return outcome.exit_code
