"""The doctor's checks that start no game."""

from collections.abc import Iterator

from runner.doctor.checklist import Checklist
from runner.doctor.needed_lines import lacking_lines
from runner.own_files import load_own_files
from runner.play.stage import inherited_switches
from runner.rig.config import PROGRAMS, RigConfig
from runner.rig.interface import RigUnavailable
from runner.rig.live import preflight, processes
from runner.rig.live.dll_strings import log_formats
from runner.rig.live.provenance import program_file
from runner.rig.live.rig import LiveRig
from runner.rig.needs import Needs
from scenarios.format.steps.evidence import GAME_CLIP_LIMIT
from scenarios.format.steps.games import DEFAULT_PORT
from scenarios.log_lines.build import Build

STEAM = "steam.exe"


def check_files(checklist: Checklist, config: RigConfig) -> None:
    for name in PROGRAMS:
        show = checklist.advise if name == "avatarctl" else checklist.require
        show(name, preflight.missing_programs(config, [name]), program_file(config.command(name)))
    checklist.require("saves", preflight.missing_saves(config), config.saves)
    checklist.require("paths", preflight.missing_paths(config))
    checklist.require("steps", _unloadable_files(config), config.steps or config.checks)
    checklist.advise("relay port", preflight.busy_ports([DEFAULT_PORT]), f"{DEFAULT_PORT} is free")
    longest_pair = Needs(clip_seconds_at_once=2 * GAME_CLIP_LIMIT, out=config.checkout)
    checklist.advise(
        "disk", preflight.too_little_disk(config, longest_pair), "room for the longest clip pair"
    )
    checklist.advise(
        "environment",
        (f"{name} is set, which playerDefaults refuses. Unset it" for name in inherited_switches()),
    )
    _check_lines(checklist, config)
    if preflight.uses_real_kh2ctl(config):
        _check_what_kh2ctl_uses(checklist, config)


def _check_lines(checklist: Checklist, config: RigConfig) -> None:
    if formats := log_formats(config.tested_dll):
        lacking = lacking_lines(Build(formats, config.lines))
        checklist.advise("log lines", lacking, "the DLL has every line that the checks read")
    elif config.tested_dll.is_file():
        checklist.note("log lines", "the DLL shows none of the mod's; the documented ones are used")


def _unloadable_files(config: RigConfig) -> Iterator[str]:
    try:
        load_own_files(config.steps, config.checks, config.waive)
    except RigUnavailable as error:
        yield str(error)


def _check_what_kh2ctl_uses(checklist: Checklist, config: RigConfig) -> None:
    if config.tested_dll.is_file():
        checklist.note("dll", config.tested_dll)
    elif not config.dll:
        checklist.require(
            "dll", [f"{config.tested_dll} is missing. Build it, or set 'dll' in rig.yaml"]
        )
    checklist.advise("ffmpeg", preflight.missing_ffmpeg(config))
    if not processes.named(STEAM):
        checklist.advise("Steam", ["it is not running, and the game needs it. Start it"])


def check_games(checklist: Checklist, rig: LiveRig) -> None:
    if not any(preflight.missing_programs(rig.config, ["kh2ctl"])):
        checklist.require("games", preflight.other_games(rig), "kh2ctl answers; none is running")
