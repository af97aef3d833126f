"""The options of `runner`, and which of them go together."""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path

from scenarios.suggestion import suggest

COUNTS = {"repeat": (1, 1000), "retry": (0, 100), "jobs": (1, 64)}
LOCAL_FLAGS = ("seed", "fault", "jobs", "until", "hold_on_failure")
KEEPER_COMMANDS = ("do", "eval", "release")
# What kept games cannot be played with.
SUITE_FLAGS = (
    "repeat",
    "retry",
    "jobs",
    "resume",
    "scheduler",
    "seats",
    "tls",
    "live_checks",
    "hold_on_failure",
)


def make_parser() -> ArgumentParser:
    parser = ArgumentParser("runner", description="Play scenarios on a rig, and judge them.")
    add = parser.add_argument
    add("files", nargs="*", metavar="FILE", help="a scenario file or name, a folder or a pattern")
    add("--rig", metavar="simulated|live|RIG.yaml", help="by default, live in a mod checkout")
    add("--out", type=Path, metavar="DIR", help="the folder that receives the run folders")
    add("--repeat", type=int, default=1, metavar="N", help="run every file N times")
    add("--retry", type=int, default=0, metavar="N", help="rerun an inconclusive run up to N times")
    add("--stop-on-fail", action="store_true", help="start no run after an unexpected ending")
    add("--json", action="store_true", help="print one JSON object, and all else on stderr")
    add("-q", "--quiet", action="store_true", help="print only verdicts")
    add("--jobs", type=int, default=1, metavar="N", help="play N simulated runs side by side")
    add("--resume", action="store_true", help="go on with the last suite of these files")
    add("--scheduler", metavar="ADDRESS", help="play on the rigs that have joined this scheduler")
    add("--seats", type=_names, metavar="PC,PC", help="with --scheduler: a worker for each seat")
    add("--tls", type=Path, metavar="DIR", help="with --scheduler: the keys for mutual TLS")
    add("--until", metavar="STEP", help="stop before this step or name; a prompt, or --keep")
    add("--hold-on-failure", action="store_true", help="give a prompt when a step goes wrong")
    add("--keep", action="store_true", help="leave the games running for later commands")
    add("--from", dest="from_", metavar="STEP", help="play on the kept games, from this step")
    add("--do", metavar="STEP_JSON", help="play one step on the kept games")
    add("--eval", metavar="EXPR", help="evaluate an expression on the kept games")
    add("--release", action="store_true", help="clean up and end the kept games")
    add("--live-checks", action="store_true", help="run the barrier's seven live checks")
    add("--checks", type=Path, metavar="FILE.py", help="your own checks; by default rig.yaml's")
    add("--validate", action="store_true", help="check the files and run nothing")
    add("--seed", type=int, metavar="N", help="seeds the simulated rig (default 1)")
    add("--fault", metavar="NAME", help="put this defect in the simulated mod")
    add("--list-faults", action="store_true", help="describe the defects that --fault takes")
    add("--no-video", action="store_true", help="film nothing")
    add("--doctor", action="store_true", help="check the live rig and say how to mend it")
    add("--boot", action="store_true", help="with --doctor: also try everything on a booted game")
    return parser


def _names(text: str) -> tuple[str, ...]:
    return tuple(name.strip() for name in text.split(","))


def where_it_would_run(argv: Sequence[str] | None) -> Namespace:
    """The options that choose the output folder, read even from a line that is bad usage."""
    parser = ArgumentParser(add_help=False)
    parser.add_argument("--out", nargs="?", type=Path)
    parser.add_argument("--rig", nargs="?")
    parser.add_argument("--scheduler", nargs="?")
    parser.add_argument("--live-checks", action="store_true")
    options, rest = parser.parse_known_args(argv, make_parser().parse_args([]))
    options.files = [word for word in rest if not word.startswith("-")]
    return options


def check_usage(parser: ArgumentParser, options: Namespace) -> None:
    """Exits on whatever is wrong without a look at the rig or the files."""
    if options.fault:
        from runner.rig.simulated.faults import FAULTS

        if options.fault not in FAULTS:
            parser.error(f"unknown fault {options.fault!r}; {suggest(options.fault, FAULTS)}")
    if options.boot and not options.doctor:
        parser.error("--boot goes with --doctor")
    if options.doctor and (options.files or options.json or options.rig == "simulated"):
        parser.error("--doctor checks a live rig, and takes no FILE and no --json")
    if options.live_checks and (options.files or options.doctor):
        parser.error("--live-checks runs its own scenarios, and takes no FILE")
    if is_for_the_keeper(options):
        _check_keeper_usage(parser, options)
    elif not (options.files or options.doctor or options.live_checks):
        parser.error("name at least one scenario FILE")
    for flag, (least, most) in COUNTS.items():
        if not least <= getattr(options, flag) <= most:
            parser.error(f"--{flag} must be at least {least} and at most {most}")
    if options.jobs > 1 and (options.until is not None or options.hold_on_failure):
        parser.error("--until and --hold-on-failure need the terminal, so not --jobs")


def is_for_the_keeper(options: Namespace) -> bool:
    return bool(_given(options, "keep", "from_", *KEEPER_COMMANDS))


def _given(options: Namespace, *flags: str) -> list[str]:
    """Those of these flags that the command line has, as it spells them."""
    defaults = make_parser().parse_args([])
    given = (flag for flag in flags if getattr(options, flag) != getattr(defaults, flag))
    return [f"--{flag.strip('_').replace('_', '-')}" for flag in given]


def _check_keeper_usage(parser: ArgumentParser, options: Namespace) -> None:
    for flag in _given(options, *SUITE_FLAGS, "validate", "doctor"):
        parser.error(f"{flag} cannot be used with kept games")
    if not _given(options, *KEEPER_COMMANDS):
        if len(options.files) != 1:
            parser.error("--keep and --from take one scenario FILE")
        return
    command, *others = _given(options, *KEEPER_COMMANDS, "keep", "from_", "until")
    if others or options.files:
        parser.error(f"{command} takes no {others[0] if others else 'FILE'}")


def check_scheduler_usage(parser: ArgumentParser, options: Namespace) -> None:
    """For once rig.yaml has filled in what the command line leaves out."""
    if options.scheduler is None:
        for flag in _given(options, "tls", "seats"):
            parser.error(f"{flag} goes with --scheduler")
        return
    given = _given(options, *LOCAL_FLAGS, "boot" if options.seats else "doctor")
    if options.rig == "simulated":
        given.append("--rig simulated")
    if given:
        parser.error(f"{given[0]} cannot be used on the workers' live rigs")
    if (seats := options.seats) and not (all(seats) and len(set(seats)) == len(seats) > 1):
        parser.error("--seats takes a different worker for each seat, such as pc1,pc2")
