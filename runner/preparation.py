"""From the command line's options to a rig's setup and the files to play on it."""

from argparse import Namespace
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from judge.own_checks_file import loaded_checks_file
from judge.report.terminal import say
from runner.line_warnings import build_under_test, line_warnings
from runner.own_files import load_own_files
from runner.rig.config import RigConfig, choose_rig, find_checkout
from runner.rig.interface import RigUnavailable
from runner.selection import Selection, files_here, select
from scenarios.format.step_names import step_named

if TYPE_CHECKING:
    from runner.suite.executor import RigSetup


def rig_config(options: Namespace) -> RigConfig | None:
    # What starts nothing on this PC need not ask which rig a file in a checkout is meant for.
    names = [] if options.validate or options.scheduler else options.files
    given = [path for name in names for path in files_here(name)]
    checks_this_pc = options.doctor and options.scheduler is None
    option = "live" if checks_this_pc and options.rig is None else options.rig
    return choose_rig(option, Path.cwd(), given)


def _checkout(config: RigConfig | None) -> Path | None:
    return config.checkout if config else find_checkout(Path.cwd())


def _out_folder(options: Namespace, config: RigConfig | None) -> Path:
    kind = "scenarios" if config or options.scheduler else "simulated"
    return Path(options.out or (_checkout(config) or Path.cwd()) / "build" / kind)


def withdraw_earlier_results(options: Namespace) -> None:
    """Delete the last suite's results, so that a refused command never leaves `ok: true`."""
    from runner.suite.results import withdraw_results

    try:
        config = rig_config(options)
    except RigUnavailable:  # a live rig was meant, most likely that of the folder around
        config = RigConfig.of_checkout(find_checkout(Path.cwd()) or Path.cwd())
    withdraw_results(_out_folder(options, config), live_checks=options.live_checks)


def rig_file_around(config: RigConfig | None) -> RigConfig | None:
    """The simulated rig takes own code, `lines` and `waive` from a rig.yaml, and no more."""
    try:
        return config or choose_rig(None, Path.cwd(), [])
    except RigUnavailable as error:
        say(f"warning: its steps, checks and waivers are left out: {error}", error=True)
        return None


def load_own_code(options: Namespace, around: RigConfig | None) -> tuple[str, ...]:
    """Gives the names of the user's own steps."""
    steps, checks, waived = (
        (around.steps, around.checks, around.waive) if around else (None, None, {})
    )
    return load_own_files(steps, options.checks or checks, waived)


def select_files(
    options: Namespace, config: RigConfig | None, around: RigConfig | None
) -> Selection:
    """Also prints the refusals and warnings."""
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
    return selection


def step_number(selection: Selection, flag: str, name: str | None) -> int | None:
    """Raises ValueError if the first file has no such step."""
    try:
        return None if name is None else step_named(selection.files[0].scenario, name)
    except ValueError as error:
        raise ValueError(f"{flag}: {error}") from None


def rig_setup(
    options: Namespace,
    config: RigConfig | None,
    around: RigConfig | None,
    own_steps: tuple[str, ...],
) -> RigSetup:
    from runner.suite.executor import RigSetup  # `--validate` starts sooner without it

    checkout, out = _checkout(config) or Path.cwd(), _out_folder(options, config)
    setup = RigSetup.of(config, checkout, out, video=not options.no_video)
    setup = replace(setup, seed=1 if options.seed is None else options.seed, fault=options.fault)
    return setup.with_settings(
        foreign_steps=own_steps,
        steps_file=around.steps if around else None,
        checks_file=loaded_checks_file(),
        lines=around.lines if around else (),
        waive=around.waive if around else {},
    )
