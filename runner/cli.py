"""The `runner` command."""

import json
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from judge.report.terminal import say
from runner.rig.config import RigConfig, choose_rig, find_checkout
from runner.rig.interface import UNAVAILABLE, RigUnavailable
from runner.selection import Selection, files_here, select
from scenarios.suggestion import suggest

INVALID = 1
INCONCLUSIVE = 4
COUNTS = {"repeat": (1, 1000), "retry": (0, 100), "jobs": (1, 64)}
LOCAL_FLAGS = ("seed", "fault", "jobs", "doctor", "until", "hold_on_failure")


def _parser() -> ArgumentParser:
    parser = ArgumentParser("runner", description="Play scenarios on a rig, and judge them.")
    add = parser.add_argument
    add("files", nargs="*", metavar="FILE", help="a scenario file or name, a folder or a pattern")
    add("--rig", metavar="simulated|live|RIG.yaml", help="by default, live in a mod checkout")
    add("--out", type=Path, metavar="DIR", help="the folder that receives the run folders")
    add("--repeat", type=int, default=1, metavar="N", help="run every file N times")
    add("--retry", type=int, default=0, metavar="N", help="rerun an inconclusive run up to N times")
    add("--jobs", type=int, default=1, metavar="N", help="play N simulated runs side by side")
    add("--resume", action="store_true", help="go on with the last suite of these files")
    add("--scheduler", metavar="ADDRESS", help="play on the rigs that have joined this scheduler")
    add("--tls", type=Path, metavar="DIR", help="with --scheduler: the keys for mutual TLS")
    add("--until", metavar="STEP", help="stop before this step or name, and give a prompt")
    add("--hold-on-failure", action="store_true", help="give a prompt when a step goes wrong")
    add("--live-checks", action="store_true", help="run the barrier's seven live checks")
    add("--validate", action="store_true", help="check the files and run nothing")
    add("--seed", type=int, metavar="N", help="seeds the simulated rig (default 1)")
    add("--fault", metavar="NAME", help="put this defect in the simulated mod")
    add("--list-faults", action="store_true", help="describe the defects that --fault takes")
    add("--no-video", action="store_true", help="film nothing")
    add("--doctor", action="store_true", help="check the live rig and say how to mend it")
    add("--boot", action="store_true", help="with --doctor: also try everything on a booted game")
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    parser = _parser()
    options = parser.parse_intermixed_args(argv)
    if options.list_faults or options.fault:
        from runner.rig.simulated.faults import FAULTS

        if options.list_faults:
            say("\n".join(f"{name:<22}{defect}" for name, defect in FAULTS.items()))
            return 0
        if options.fault not in FAULTS:
            parser.error(f"unknown fault {options.fault!r}; {suggest(options.fault, FAULTS)}")
    if options.boot and not options.doctor:
        parser.error("--boot goes with --doctor")
    if options.doctor and (options.files or options.rig == "simulated"):
        parser.error("--doctor checks a live rig, and takes no FILE")
    if options.live_checks:
        from runner.suite.live_checks import FILES

        if options.files or options.doctor:
            parser.error("--live-checks runs its own scenarios, and takes no FILE")
        options.files = FILES
    if not options.files and not options.doctor:
        parser.error("name at least one scenario FILE")
    for flag, (least, most) in COUNTS.items():
        if not least <= getattr(options, flag) <= most:
            parser.error(f"--{flag} must be at least {least} and at most {most}")
    if options.jobs > 1 and (options.until is not None or options.hold_on_failure):
        parser.error("--until and --hold-on-failure need the terminal, so not --jobs")
    if options.scheduler is not None or options.tls:
        _check_scheduler(parser, options)
    try:
        config = _rig_config(options)
        if config and (options.seed is not None or options.fault):
            parser.error("--seed and --fault are for the simulated rig; add --rig simulated")
        if config and options.jobs > 1:
            parser.error("--jobs is for the simulated rig; a live rig plays one run at a time")
        if config and options.doctor:
            from runner.doctor import doctor

            return doctor(config, options.boot)
        return _validate_and_run(options, config)
    except RigUnavailable as error:
        say(f"the rig is unavailable: {error}", error=True)
        return UNAVAILABLE
    except KeyboardInterrupt:
        say("interrupted before anything was started", error=True)
        return INCONCLUSIVE


def _check_scheduler(parser: ArgumentParser, options: Namespace) -> None:
    from runner.cluster.cli import endpoint_or_exit

    if options.scheduler is None:
        parser.error("--tls goes with --scheduler")
    given = [flag for flag in LOCAL_FLAGS if getattr(options, flag) != parser.get_default(flag)]
    if options.rig == "simulated":
        given.append("rig simulated")
    if given:
        parser.error(f"--{given[0].replace('_', '-')} cannot be used on the workers' live rigs")
    options.scheduler = endpoint_or_exit(parser, options.scheduler, options.tls)


def _rig_config(options: Namespace) -> RigConfig | None:
    # What starts nothing on this PC need not ask which rig a file in a checkout is meant for.
    names = [] if options.validate or options.scheduler else options.files
    given = [path for name in names for path in files_here(name)]
    option = "live" if options.doctor and options.rig is None else options.rig
    return choose_rig(option, Path.cwd(), given)


def _steps_file_around() -> Path | None:
    """The simulated rig takes own steps from a rig.yaml, and needs nothing else of it."""
    with suppress(RigUnavailable):
        if config := choose_rig(None, Path.cwd(), []):
            return config.steps
    return None


def _until_step(options: Namespace, selection: Selection) -> int | None:
    from scenarios.format.stopping import step_named

    if options.until is None:
        return None
    if len(selection.files) > 1 or options.repeat > 1 or options.retry or options.resume:
        _parser().error("--until is for one run of one FILE")
    try:
        return step_named(selection.files[0].scenario, options.until)
    except ValueError as error:
        _parser().error(f"--until: {error}")


def _validate_and_run(options: Namespace, config: RigConfig | None) -> int:
    own_steps: tuple[str, ...] = ()
    options.steps_file = config.steps if config else _steps_file_around()
    if options.steps_file:
        from runner.own_steps import load_own_steps

        own_steps = load_own_steps(options.steps_file)
    checkout = config.checkout if config else find_checkout(Path.cwd())
    selection = select(options.files, checkout, game_films=not config or config.clips == "game")
    for remark in selection.remarks:
        say(remark, error=options.validate)
    for why in selection.refused.values():
        say(why, error=True)
    if options.validate:
        _show_validation(selection)
    if options.validate or not selection.files:
        return INVALID if selection.refused else 0
    return _run(options, config, checkout or Path.cwd(), selection, own_steps)


def _show_validation(selection: Selection) -> None:
    for name, why in selection.refused.items():
        say(json.dumps({"ok": False, "file": name, "error": why}))
    for warning in (warning for file in selection.files for warning in file.warnings):
        say(f"warning: {warning}", error=True)
    if not selection.refused:
        paths = [str(file.path) for file in selection.files]
        say(json.dumps({"ok": True, "validated": paths, "scope": "files and routes; no rig"}))


def _run(
    options: Namespace,
    config: RigConfig | None,
    checkout: Path,
    selection: Selection,
    own_steps: tuple[str, ...],
) -> int:
    from runner.suite.command import Request, run_suite, stations_here
    from runner.suite.job import Case
    from runner.suite.station import Setup

    is_live = config or options.scheduler
    out = options.out or checkout / "build" / ("scenarios" if is_live else "simulated")
    setup = Setup.of(config, checkout, out, video=not options.no_video)
    setup = replace(setup, seed=1 if options.seed is None else options.seed, fault=options.fault)
    setup = setup.with_settings(
        foreign_steps=own_steps,
        steps_file=options.steps_file,
        until_step=_until_step(options, selection),
        hold_on_failure=options.hold_on_failure,
    )
    request = Request(
        names=options.files,
        cases=[Case.of(file) for file in selection.files],
        refused=selection.refused,
        settings=setup.settings,
        repeat=options.repeat,
        retries=options.retry,
        resume=options.resume,
        live_checks=options.live_checks,
    )
    if options.scheduler:
        from runner.cluster.caller import remote_stations

        return run_suite(request, remote_stations(options.scheduler, video=not options.no_video))
    jobs = min(options.jobs, len(request.cases) * request.repeat)
    code = run_suite(request, stations_here(setup, jobs))
    # Part of a scenario proves nothing, even if the scenario expects to be inconclusive.
    return code if options.until is None else code or INCONCLUSIVE
