"""The doctor's checks that start no game."""

import shutil
from collections.abc import Iterator
from contextlib import closing

from runner.doctor.chart import Chart
from runner.own_steps import load_own_steps
from runner.play.stage import inherited_switches
from runner.rig.config import PROGRAMS, RigConfig
from runner.rig.interface import RigUnavailable
from runner.rig.live import preflight, processes
from runner.rig.live.bench import LiveBench
from runner.rig.live.provenance import program_file
from runner.rig.needs import Needs
from scenarios.format.steps.evidence import GAME_CLIP_LIMIT
from scenarios.format.steps.games import DEFAULT_PORT

STEAM = "steam.exe"


def check_files(chart: Chart, config: RigConfig) -> None:
    for name in PROGRAMS:
        show = chart.advise if name == "avatarctl" else chart.require
        show(name, preflight.missing_programs(config, [name]), program_file(config.command(name)))
    chart.require("saves", preflight.missing_saves(config), config.saves)
    chart.require("paths", preflight.missing_paths(config))
    chart.require("steps", _unloadable_steps(config), config.steps)
    chart.advise("relay port", preflight.busy_ports([DEFAULT_PORT]), f"{DEFAULT_PORT} is free")
    longest_pair = Needs(clip_seconds_at_once=2 * GAME_CLIP_LIMIT, out=config.checkout)
    chart.advise(
        "disk", preflight.too_little_disk(config, longest_pair), "room for the longest clip pair"
    )
    chart.advise(
        "environment",
        (f"{name} is set, which playerDefaults refuses. Unset it" for name in inherited_switches()),
    )
    # A script in the place of kh2ctl need not use what the real one uses.
    if program_file(config.kh2ctl).suffix.lower() == ".exe":
        _check_what_kh2ctl_uses(chart, config)


def _unloadable_steps(config: RigConfig) -> Iterator[str]:
    try:
        if config.steps:
            load_own_steps(config.steps)
    except RigUnavailable as error:
        yield str(error)


def _check_what_kh2ctl_uses(chart: Chart, config: RigConfig) -> None:
    if config.tested_dll.is_file():
        chart.note("dll", config.tested_dll)
    elif not config.dll:
        chart.require(
            "dll", [f"{config.tested_dll} is missing. Build it, or set 'dll' in rig.yaml"]
        )
    if config.clips == "game" and not shutil.which("ffmpeg"):
        advice = "kh2ctl encodes clips with it. Put it on PATH, or set 'clips: screen' in rig.yaml"
        chart.advise("ffmpeg", [advice])
    if not processes.named(STEAM):
        chart.advise("Steam", ["it is not running, and the game needs it. Start it"])


def check_kh2ctl(chart: Chart, bench: LiveBench) -> None:
    if not any(preflight.missing_programs(bench.config, ["kh2ctl"])):
        with closing(bench.unchecked_rig()) as rig:
            chart.require("games", preflight.other_games(rig), "kh2ctl answers; none is running")
