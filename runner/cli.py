"""The `runner` command."""

import json
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path

from judge.report.terminal import say
from runner.rig.config import RigConfig, choose_rig, find_checkout
from runner.rig.interface import RigUnavailable
from runner.selection import find_scenario, load_for_rig
from scenarios.format.loading import ScenarioFile
from scenarios.format.problems import InvalidScenario
from scenarios.suggestion import suggest

INVALID = 1
UNAVAILABLE = 3
INCONCLUSIVE = 4


def _parser() -> ArgumentParser:
    parser = ArgumentParser("runner", description="Play scenarios on a rig, and judge them.")
    add = parser.add_argument
    add("files", nargs="*", metavar="FILE", help="a scenario file, or a bundled one's name")
    add("--rig", metavar="simulated|live|RIG.yaml", help="by default, live in a mod checkout")
    add("--out", type=Path, metavar="DIR", help="the folder that receives the run folders")
    add("--repeat", type=int, default=1, metavar="N", help="run every file N times")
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
    if not options.files and not options.doctor:
        parser.error("name at least one scenario FILE")
    if options.repeat < 1:
        parser.error("--repeat must be at least 1")
    try:
        config = _rig_config(options)
        if config and (options.seed is not None or options.fault):
            parser.error("--seed and --fault are for the simulated rig; add --rig simulated")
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


def _rig_config(options: Namespace) -> RigConfig | None:
    # Validating starts nothing, so it need not ask which rig a file in a checkout is meant for.
    given = [] if options.validate else [Path(name) for name in options.files]
    option = "live" if options.doctor and options.rig is None else options.rig
    return choose_rig(option, Path.cwd(), [path for path in given if path.exists()])


def _validate_and_run(options: Namespace, config: RigConfig | None) -> int:
    own_steps: tuple[str, ...] = ()
    if config and config.steps:
        from runner.own_steps import load_own_steps

        own_steps = load_own_steps(config.steps)
    checkout = config.checkout if config else find_checkout(Path.cwd())
    game_films = not config or config.clips == "game"
    files: list[ScenarioFile] = []
    refused: list[str] = []
    for name in options.files:
        try:
            files.append(
                load_for_rig(find_scenario(name, checkout), checkout, game_films=game_films)
            )
        except InvalidScenario as error:
            refused.append(name)
            say(str(error), error=True)
            if options.validate:
                say(json.dumps({"ok": False, "file": name, "error": str(error)}))
    if options.validate:
        for warning in (warning for file in files for warning in file.warnings):
            say(f"warning: {warning}", error=True)
        if not refused:
            paths = [str(file.path) for file in files]
            say(json.dumps({"ok": True, "validated": paths, "scope": "files and routes; no rig"}))
    if options.validate or not files:
        return INVALID if refused else 0
    return _run(options, config, checkout or Path.cwd(), files, refused, own_steps)


def _run(
    options: Namespace,
    config: RigConfig | None,
    checkout: Path,
    files: Sequence[ScenarioFile],
    refused: Sequence[str],
    own_steps: tuple[str, ...],
) -> int:
    from judge.verdict import exit_code
    from runner.play.stage import RunSettings
    from runner.recording.digests import ProtectedPaths
    from runner.suite import Suite, live_rigs, simulated_rigs

    settings = RunSettings(
        out=(
            options.out or checkout / "build" / ("scenarios" if config else "simulated")
        ).resolve(),
        checkout=checkout,
        clips=None if options.no_video else config.clips if config else "game",
        protected=ProtectedPaths(config.protected if config else ()),
        foreign_steps=own_steps,
    )
    seed = 1 if options.seed is None else options.seed
    rigs = live_rigs(config, settings) if config else simulated_rigs(seed, options.fault)
    suite = Suite(settings)
    try:
        with suite.stop.on_signals(), rigs as source:
            try:
                suite.run(files, options.repeat, source)
            except RigUnavailable as error:
                if not suite.runs:
                    raise
                say(f"the suite stops, because the rig is unavailable: {error}", error=True)
        complete = len(suite.runs) == len(files) * options.repeat
        summary = suite.write_summary(refused, complete=complete) if suite.runs else {}
    except OSError as error:
        say(f"cannot write to {settings.out}: {error}", error=True)
        complete, summary = False, {}
        if not suite.runs:
            return UNAVAILABLE
    if len(options.files) * options.repeat > 1 and summary:
        say(f"{summary['passed']} of {summary['runs']} runs as expected; {len(refused)} refused")
    code = exit_code(verdict for _, verdict in suite.runs)
    if refused and code in (0, INCONCLUSIVE):
        return INVALID
    return code or (0 if complete else INCONCLUSIVE)
