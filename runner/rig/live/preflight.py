"""What must hold before a live run starts. Each check yields problems that say how to mend them."""

import asyncio
import json
import shutil
import socket
from collections.abc import Iterable, Iterator
from pathlib import Path

import psutil

from runner.rig.config import RigConfig
from runner.rig.interface import RigError
from runner.rig.live import processes
from runner.rig.live.provenance import program_file
from runner.rig.live.rig import LiveRig
from runner.rig.live.system import system
from runner.rig.needs import Needs
from scenarios.game.title_menu import SCREEN_SIZE

STAGED_BYTES_A_SECOND = SCREEN_SIZE[0] * SCREEN_SIZE[1] * 3 * 30  # kh2ctl stages BMP files
ENCODED_BYTES_A_SECOND = 2_000_000
INSTANCES_SECONDS = 15


def problems(rig: LiveRig, needs: Needs) -> list[str]:
    config = rig.config
    return [
        *(list(missing_programs(config, ["kh2ctl"])) or other_games(rig)),
        *missing_programs(config, sorted(needs.programs)),
        *missing_saves(config),
        *missing_paths(config),
        *busy_ports(needs.relay_ports),
        *too_little_disk(config, needs),
        *(missing_ffmpeg(config) if needs.clip_seconds_at_once else ()),
    ]


def missing_desktop() -> Iterator[str]:
    if not system.has_desktop():
        yield (
            "this process is in Windows session 0, which has no desktop, and the game dies there. "
            "Start it from the signed-in user's desktop, not from a service or over SSH"
        )


def missing_programs(config: RigConfig, names: Iterable[str]) -> Iterator[str]:
    for name in names:
        program = config.command(name)[0]
        if not shutil.which(program):
            fault = "cannot be run" if Path(program).exists() else "is missing"
            yield f"{name} {fault}: {program}. Build it, or set '{name}' in rig.yaml"


def uses_real_kh2ctl(config: RigConfig) -> bool:
    """Whether kh2ctl is an .exe. A script in its place need not use the DLL, ffmpeg or Steam."""
    return program_file(config.kh2ctl).suffix.lower() == ".exe"


def missing_ffmpeg(config: RigConfig) -> Iterator[str]:
    """`clips: auto` needs it too, for whenever the window cannot be filmed."""
    if config.clips != "screen" and uses_real_kh2ctl(config) and not shutil.which("ffmpeg"):
        yield (
            "ffmpeg is not on PATH, and kh2ctl encodes the game's clips with it. "
            "Install it, run with --no-video, or set 'clips: screen' in rig.yaml"
        )


def missing_saves(config: RigConfig) -> Iterator[str]:
    if not any(path.is_file() for path in config.saves.rglob("*")):
        fault = "is empty" if config.saves.is_dir() else "is missing"
        yield (
            f"the save folder {fault}, so the saves cannot be guarded: {config.saves}. "
            "Set 'saves' in rig.yaml to the folder that the game saves in"
        )


def missing_paths(config: RigConfig) -> Iterator[str]:
    paths = [("dll", config.dll), ("game_dir", config.game_dir)]
    for key, path in paths + [("protected", path) for path in config.protected]:
        if path and not path.exists():
            yield f"{path} is missing. Correct '{key}' in rig.yaml"


def other_games(rig: LiveRig) -> Iterator[str]:
    try:
        owned = asyncio.run(_listed_games(rig))
    except RigError as error:
        yield f"{error}. Check 'kh2ctl' in rig.yaml, or rebuild it"
        return
    for pid in sorted({*owned, *rig.foreign_games()}):
        if not owned.get(pid):
            yield f"a game that is not ours is running (pid {pid}). Wait until it is closed"
        elif processes.find(pid):
            yield (
                f"a game that is not ours is running (pid {pid}), launched earlier through kh2ctl. "
                f"If nobody needs it, end it with: kh2ctl kill --pid {pid}"
            )


async def _listed_games(rig: LiveRig) -> dict[int, bool]:
    """Whether kh2ctl owns each game that it can see."""
    try:
        async with asyncio.timeout(INSTANCES_SECONDS):
            reply = (await rig.run("kh2ctl", ["instances"], {})).strip()
    except TimeoutError:
        raise RigError(f"kh2ctl instances did not answer in {INSTANCES_SECONDS} s") from None
    try:
        games = json.loads(reply.rpartition("\n")[2])["instances"]
        return {int(game["processId"]): game.get("owned") is True for game in games}
    except ValueError, KeyError, TypeError:
        raise RigError(f"kh2ctl instances gave no list of games: {reply[-200:]!r}") from None


def busy_ports(ports: Iterable[int]) -> Iterator[str]:
    for port in sorted(set(ports)):
        # Windows lets loopback be bound under another program's wildcard, so ask for users too.
        users = [use.pid for use in psutil.net_connections("udp") if use.laddr[1:] == (port,)]
        if users or not _can_bind(port):
            user = f" by pid {users[0]}" if users and users[0] else ""
            yield (
                f"the relay's UDP port {port} is in use{user}. "
                "End that program, or give the relay step another port"
            )


def _can_bind(port: int) -> bool:
    with socket.socket(type=socket.SOCK_DGRAM) as probe:
        try:
            probe.bind(("127.0.0.1", port))
        except OSError, OverflowError:
            return False
    return True


def too_little_disk(config: RigConfig, needs: Needs) -> Iterator[str]:
    rates = [(needs.out.absolute(), ENCODED_BYTES_A_SECOND)]
    if config.clips != "screen":
        rates.insert(0, (config.staged_clips, STAGED_BYTES_A_SECOND + ENCODED_BYTES_A_SECOND))
    for folder, rate in rates:
        needed = rate * needs.clip_seconds_at_once
        existing = next(filter(Path.exists, (folder, *folder.parents)), None)
        free = shutil.disk_usage(existing).free if existing else 0
        if free < needed:
            yield (
                f"too little disk for the clips: {folder} needs {needed / 1e9:.1f} GB and has "
                f"{free / 1e9:.1f} GB. Free some space, or run with --no-video"
            )
            return
