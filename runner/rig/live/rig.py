"""The wire to real programs, for one run."""

import asyncio
import re
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, closing, suppress
from tempfile import TemporaryFile
from typing import IO, Any

import psutil

from runner.rig.config import RigConfig
from runner.rig.interface import Rig, RigError, Service, Tool
from runner.rig.live import processes, provenance
from runner.rig.live.boot_record import SequentialBootsRecord
from runner.rig.live.children import Children
from runner.rig.live.dll_strings import log_formats
from runner.rig.live.leftovers import remove_movie_copies, remove_staged_frames
from runner.rig.live.memory import DirectMemory, NamedMapping
from runner.rig.live.output import FollowedLog, LiveConsole, OutputWatch
from runner.rig.live.system import system
from runner.rig.live.window import LiveWindow

# Not parsed as JSON: a launch that failed or printed badly may still have left a game.
LAUNCHED_PID = re.compile(r'"processId"\s*:\s*(\d+)')


class LiveRig(Rig):
    """Programs run in the checkout, so the paths in their arguments should be absolute."""

    kind = "live"

    def __init__(self, config: RigConfig, children: Children) -> None:
        self.config = config
        self.saves = config.saves
        self._boot_record = SequentialBootsRecord(config)
        is_known = config.boots == "auto" and self._boot_record.holds()
        self.boots = "sequential" if is_known else config.boots
        self._children = children
        self._games: dict[int, psutil.Process] = {}
        self._own_pids: list[int] = []  # also of games that died before their launch replied
        self._memories: dict[int, DirectMemory] = {}
        self._mappings: dict[str, NamedMapping] = {}
        self._watch = OutputWatch()
        self._opened = ExitStack()
        self._frames_to_keep = set(config.staged_clips.glob("*"))

    def describe(self) -> dict[str, Any]:
        return provenance.describe(self.config)

    def stop_overlapping_boots(self, pid: int) -> None:
        super().stop_overlapping_boots(pid)
        self._boot_record.write(self._game(pid))

    def log_formats(self) -> tuple[str, ...]:
        return log_formats(self.config.tested_dll)

    async def run(self, tool: Tool, args: Sequence[str], env: Mapping[str, str]) -> str:
        launching = tool == "kh2ctl" and list(args[:1]) == ["launch"]
        command = [*self.config.command(tool), *args]
        if launching:
            command += self._launch_flags(args)
        try:
            # Files, because a game inherits kh2ctl's handles and would hold a pipe open.
            with TemporaryFile("a+b") as stdout, TemporaryFile("a+b") as stderr:
                child = await asyncio.create_subprocess_exec(
                    *command,
                    stdin=asyncio.subprocess.DEVNULL,
                    stdout=stdout,
                    stderr=stderr,
                    cwd=self.config.checkout,
                    env=self._children.environment(env),
                    **system.tool_options(held=launching),
                )
                began = self._note_launcher(child.pid) if launching else None
                await self._wait(child, held=launching)
                reply, complaint = _written(stdout), _written(stderr).strip()
        except (OSError, ValueError) as error:
            raise RigError(f"cannot run {tool} ({command[0]}): {error}") from error
        if "--keep-frames" in args:
            self._frames_to_keep.update(self.config.staged_clips.glob("*"))
        if launching:
            self._adopt_game(reply, began)
        if child.returncode and not reply.strip():
            last_words = f": {complaint.splitlines()[-1]}" if complaint else ""
            raise RigError(f"{tool} exited with {child.returncode} and no reply{last_words}")
        return reply

    def _launch_flags(self, args: Sequence[str]) -> list[str]:
        paths = {"--dll": self.config.dll, "--game-dir": self.config.game_dir}
        wanted = [(flag, str(path)) for flag, path in paths.items() if path and flag not in args]
        return [word for pair in wanted for word in pair]

    def _note_launcher(self, pid: int) -> float | None:
        """Gives when the launch began."""
        if launcher := processes.find(pid):
            self._children.record(launcher)
        return _creation_time(pid)

    async def _wait(self, child: asyncio.subprocess.Process, *, held: bool) -> None:
        try:
            self._children.family.admit(child.pid, held=held)
            await child.wait()
        finally:
            if child.returncode is None:
                processes.kill(processes.with_descendants(processes.find(child.pid)))
                await child.wait()

    def _adopt_game(self, reply: str, launch_began: float | None) -> None:
        if not (pids := LAUNCHED_PID.findall(reply)):
            return
        pid = int(pids[-1])
        if game := processes.find(pid):
            self._games[pid] = game
            # One that is older than the launch is not provably ours: only kh2ctl may end it.
            if not launch_began or (_creation_time(pid) or 0) < launch_began:
                return
            self._children.record(game, is_game=True)
        self._own_pids.append(pid)

    async def start(
        self, service: Service, args: Sequence[str], env: Mapping[str, str]
    ) -> LiveConsole:
        command = [*self.config.command(service), *args]
        try:
            console = LiveConsole(command, self.config.checkout, self._children.environment(env))
        except (OSError, ValueError) as error:
            raise RigError(f"cannot start the {service} ({command[0]}): {error}") from error
        self._children.family.admit(console.pid)
        if console.process:
            self._children.record(console.process)
        self._opened.callback(console.close)
        self._watch.sources.append(console)
        return console

    def open_memory(self, pid: int) -> DirectMemory | None:
        if self.config.reads == "kh2ctl":
            return None
        if pid not in self._memories:
            self._game(pid)
            self._memories[pid] = self._opened.enter_context(closing(DirectMemory(pid)))
        return self._memories[pid]

    def open_mapping(self, name: str) -> NamedMapping | None:
        if name not in self._mappings:
            try:
                view = self._opened.enter_context(system.mapped(name))
            except FileNotFoundError:
                return None
            except OSError as error:
                raise RigError(f"cannot open the mapping {name}: {error.strerror}") from error
            self._mappings[name] = NamedMapping(name, view)
        return self._mappings[name]

    def window_of(self, pid: int) -> LiveWindow:
        return LiveWindow(pid)

    def open_log(self, path: str) -> FollowedLog:
        log = FollowedLog(self.config.checkout / path)
        self._watch.sources.append(log)
        return log

    async def wait_for_output(self) -> None:
        await self._watch.wait()

    def tick_ms(self) -> int:
        return system.tick_ms()

    def is_running(self, pid: int) -> bool:
        return pid in self._games and processes.is_alive(self._games[pid])

    def suspend(self, pid: int) -> None:
        try:
            self._game(pid).suspend()
        except psutil.Error as error:
            raise RigError(f"cannot suspend game {pid}: {error}") from error

    def _game(self, pid: int) -> psutil.Process:
        if not self.is_running(pid):
            raise RigError(f"process {pid} is not a running game that this run launched")
        return self._games[pid]

    def foreign_games(self) -> list[int]:
        ours = list(self._games.values())  # this runs in a thread, beside launches
        unknown = set(processes.named(self.config.game_process)).difference(ours)
        if unknown:  # ours too, until its launch has replied
            unknown -= set(self._children.alive())
        return sorted(game.pid for game in unknown if processes.is_alive(game))

    def close(self) -> None:
        with self._opened:
            self._children.end_all()
            self._watch.close()
            remove_staged_frames(self.config.staged_clips, self._own_pids, self._frames_to_keep)
            remove_movie_copies(self.config.state, self._own_pids)


def _creation_time(pid: int) -> float | None:
    with suppress(psutil.Error):
        return psutil.Process(pid).create_time()
    return None


def _written(file: IO[bytes]) -> str:
    file.seek(0)
    return file.read().decode("utf-8", errors="replace")
