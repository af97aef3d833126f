"""One rig made of several PCs. Each request goes to the PC that has the game it names."""

import asyncio
import json
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from itertools import pairwise
from pathlib import Path
from typing import Any

from judge.evidence.journal_format import PcLost, PcTimed, Record, Warned
from runner.cluster.endpoint import is_loopback
from runner.cluster.seats.news import Mirror, span_key
from runner.cluster.seats.pc_link import PcLink
from runner.cluster.seats.remote_parts import (
    RemoteConsole,
    RemoteFile,
    RemoteMapping,
    RemoteMemory,
    RemoteStream,
    RemoteWindow,
)
from runner.cluster.seats.served_rig import Place, RunFacts
from runner.control.tools import parse_reply
from runner.control.waiting import pause, together
from runner.rig.interface import Rig, RigError, Service, Stream, Tool
from runner.rig.live.rig import LAUNCHED_PID

TIMING_SECONDS = 10  # between two records of the PCs' clocks
LONGEST_WAIT_SECONDS = 0.25
STALE_SECONDS = 0.25  # memory that is older is not read
STALL_SECONDS = 1  # lines that come this late could make a wait time out
STALL_POLL_SECONDS = 0.02


class SeatsRig(Rig):
    kind = "live"
    boots = "overlapped"

    def __init__(self, facts: Mapping[PcLink, RunFacts], host: PcLink) -> None:
        """The PCs are in the order of their seats."""
        self._facts, self._pcs, self._host = facts, list(facts), host
        self._launches = 0
        self._pc_by_pid: dict[str, PcLink] = {}
        self._pc_by_log: dict[str, PcLink] = {}
        self._bound: str | None = None  # where the scenario believes that the relay listens
        self._fetch_at_end: list[RemoteFile] = []
        self._saves: dict[PcLink, dict[str, str]] = {}
        self._news = asyncio.Event()
        self._record: Callable[[Any], None] = lambda _: None
        self._recorded: set[Record] = set()
        self._timed = 0.0
        for pc in self._pcs:
            pc.mirror = Mirror()

    def describe(self) -> dict[str, Any]:
        relay = f"{self._host.host}, on {self._host.name}"
        return self._facts[self._pcs[0]].build | {"relayAddress": relay}

    def log_formats(self) -> tuple[str, ...]:
        return self._facts[self._pcs[0]].log_formats

    def record_to(self, record: Callable[[Any], None]) -> None:
        loop, self._record = asyncio.get_running_loop(), record

        def wake() -> None:
            with suppress(RuntimeError):  # the run is over
                loop.call_soon_threadsafe(self._news.set)

        for pc in self._pcs:
            pc.on_news = wake
        self._record_links()

    def _record_links(self) -> None:
        if time.monotonic() - self._timed > TIMING_SECONDS:
            self._timed = time.monotonic()
            for seat, pc in enumerate(self._pcs):
                clock = pc.clock
                seconds = clock.round_trip, clock.offset, clock.uncertainty
                ms = [
                    round(each, 1) for each in (*(s * 1000 for s in seconds), clock.tick_offset_ms)
                ]
                self._record(PcTimed(seat, pc.name, *ms))
        for pc in self._pcs:
            if pc.loss:
                self._record_once(PcLost(pc.name, pc.loss))
            elif pc.delay > STALL_SECONDS:
                stall = f"the link to {pc.name} stalled for more than {STALL_SECONDS} s"
                self._record_once(Warned(stall, derails=True))

    def _record_once(self, record: Record) -> None:
        if record not in self._recorded:
            self._recorded.add(record)
            self._record(record)

    async def wait_for_output(self) -> None:
        await pause(self._news, LONGEST_WAIT_SECONDS)
        self._news.clear()
        self._record_links()
        for pc in self._pcs:
            pc.require()

    async def finish(self) -> None:
        for file in self._fetch_at_end:
            with suppress(RigError):
                await asyncio.to_thread(file.fetch)
        self._record_links()

    def close(self) -> None:
        for pc in self._pcs:
            with suppress(RigError):
                pc.ask("end_run")

    def _pc_of(self, pid: int | str | None) -> PcLink:
        """What names none of our games is left to the host's PC."""
        return self._pc_by_pid.get(str(pid), self._host)

    async def run(self, tool: Tool, args: Sequence[str], env: Mapping[str, str]) -> str:
        pid, out = _value_of("--pid", args), _value_of("--out", args)
        if (tool, args[0]) == ("kh2ctl", "launch"):
            return await self._launch(args, env)
        if args[0] in ("instances", "kill") and pid is None:
            return _merged(await together(*(pc.call("run", tool, args, env) for pc in self._pcs)))
        pc = self._pc_of(pid)
        if out is None or not Path(out).is_absolute():
            return str(await pc.call("run", tool, args, env))
        file = RemoteFile(pc, Path(out))
        reply = await pc.call("run", tool, _with("--out", file.place, args), env)
        await asyncio.to_thread(file.fetch)
        return str(reply)

    async def _launch(self, args: Sequence[str], env: Mapping[str, str]) -> str:
        if self._launches == len(self._pcs):
            raise RigError(f"there is no PC for seat {self._launches}; name one more in --seats")
        pc, self._launches = self._pcs[self._launches], self._launches + 1
        while True:
            reply: str = await pc.call("run", "kh2ctl", args, env)
            pids = LAUNCHED_PID.findall(reply)[-1:]
            if not self._pc_by_pid.keys() & pids:
                break
            # Everything above the wire knows a game by its pid, and two PCs gave the same one.
            await pc.call("run", "kh2ctl", ["kill", "--pid", *pids], {})
        self._pc_by_pid |= dict.fromkeys(pids, pc)
        self._pc_by_log[str((parse_reply(reply) or {}).get("log"))] = pc
        return reply

    async def start(
        self, service: Service, args: Sequence[str], env: Mapping[str, str]
    ) -> RemoteConsole:
        pc, server = self._pc_of(_value_of("--pid", args)), _value_of("--server", args)
        words: Sequence[str | Place] = args
        if service == "relay":
            self._bound = _value_of("--bind", args)
            words = _with("--bind", self._host.host, args)
        elif is_loopback(server) or server in ("localhost", self._bound):
            words = _with("--server", self._host.host, args)
        if reports := _value_of("--desync-dir", args):
            self._fetch_at_end.append(file := RemoteFile(pc, Path(reports)))
            words = _with("--desync-dir", file.place, words)
        console = RemoteConsole(pc)
        console.pid = await pc.call("start", console.key, service, words, env)
        return console

    def open_memory(self, pid: int) -> RemoteMemory | None:
        pc = self._pc_of(pid)
        return RemoteMemory(pc, pid) if self._facts[pc].reads_directly else None

    async def bring_memory(self, pid: int, spans: Sequence[tuple[int, int]]) -> None:
        pc = self._pc_of(pid)
        while pc.delay > STALE_SECONDS:
            pc.require()
            await asyncio.sleep(STALL_POLL_SECONDS)
        if lacking := [span for span in spans if span_key(pid, *span) not in pc.mirror.current]:
            await pc.call("watch_memory", pid, lacking)

    def open_mapping(self, name: str) -> RemoteMapping | None:
        pc = self._pc_of(name.rpartition("_")[2])
        if name not in pc.mirror.current:
            pc.ask("watch_mapping", name)
        return None if pc.mirror[name] is None else RemoteMapping(pc, name)

    def window_of(self, pid: int) -> RemoteWindow:
        return RemoteWindow(self._pc_of(pid), pid)

    def open_log(self, path: str) -> RemoteStream:
        if (pc := self._pc_by_log.get(path)) is None:
            raise RigError("kh2ctl launch did not name the game's log")
        pc.ask("follow_log", (log := RemoteStream(pc)).key, path)
        return log

    def age_of_output(self, stream: Stream) -> float | None:
        return stream.age if isinstance(stream, RemoteStream) else None

    def our_time(self, pid: int, its_time: float) -> float:
        return its_time - self._pc_of(pid).clock.offset

    def tick_ms(self) -> int:
        """The friend's, since it is its pause that scenarios compare with their logs."""
        return round(time.monotonic() * 1000 + self._pcs[1].clock.tick_offset_ms)

    def copy_from_beside(self, log_path: str, target: Path) -> None:
        file = RemoteFile(pc := self._pc_by_log[log_path], target)
        pc.ask("keep_file", log_path, target.name, file.place)
        file.fetch()

    def hash_saves(self) -> dict[str, str]:
        """A lost PC keeps its earlier hashes, so that a change on the other is still noticed."""
        for pc in self._pcs:
            try:
                self._saves[pc] = pc.ask("on_rig", "hash_saves")
            except RigError:
                if not (pc.loss and pc in self._saves):
                    raise
        return {f"{pc.name}: {n}": h for pc, saves in self._saves.items() for n, h in saves.items()}

    def is_running(self, pid: int) -> bool:
        return str(pid) in self._pc_by_pid and self._pc_of(pid).mirror[f"running {pid}"]

    def suspend(self, pid: int) -> None:
        self._pc_of(pid).ask("on_rig", "suspend", pid)

    def foreign_games(self) -> list[int]:
        return [pid for pc in self._pcs for pid in pc.ask("on_rig", "foreign_games")]


def _value_of(flag: str, args: Sequence[str]) -> str | None:
    return dict(pairwise(args)).get(flag)


def _with(flag: str, value: str | Place, args: Sequence[str | Place]) -> list[str | Place]:
    """The arguments, with this value after each use of the flag."""
    return [value if before == flag else word for before, word in pairwise(["", *args])]


def _merged(outputs: Sequence[str]) -> str:
    """One reply with the lists of all, or else the first that is not `ok`."""
    merged: dict[str, Any] = {}
    for output in outputs:
        if not (reply := parse_reply(output)) or reply.get("ok") is not True:
            return output
        for key, value in reply.items():
            merged[key] = merged.get(key, []) + value if isinstance(value, list) else value
    return json.dumps(merged)
