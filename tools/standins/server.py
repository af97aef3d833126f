"""The world server: the simulated world in real time, for clients on loopback.

It runs until its standard input ends, so it never outlives whoever started it.
"""

import asyncio
import json
import os
import secrets
import time
from argparse import Namespace
from contextlib import closing, suppress
from functools import partial
from itertools import chain, repeat

import psutil

from runner.control.waiting import first_of
from runner.rig.live import processes
from runner.rig.live.system import system
from runner.rig.simulated.arguments import Arguments
from runner.rig.simulated.clock import TICK_RATE
from runner.rig.simulated.console_program import ConsoleProgram
from runner.rig.simulated.faults import Fault
from runner.rig.simulated.game import title
from runner.rig.simulated.net.relay import DEFAULT_PORT
from runner.rig.simulated.programs import processes as process_commands
from runner.rig.simulated.programs.catalogue import KH2CTL, SERVICES, TOOLS
from runner.rig.simulated.programs.tool_run import Reply, ToolRun, answer
from runner.rig.simulated.quirks import Quirks
from runner.rig.simulated.world import World
from tools.standins.client import LOOPBACK
from tools.standins.folder import Mischief, StandinFolder
from tools.standins.machine import RealMachine, caller
from tools.standins.options import parser, quirks_of
from tools.standins.peer import Peer

SILENCE_SECONDS = 1  # a game that has not beaten for this long is suspended
SUSPENSION_POLL_SECONDS = 0.05
DYING_CODE = 70
GARBAGE = '{"ok":tr\x00\ufffd not a reply\r\n'


class WorldServer:
    def __init__(
        self, standins: StandinFolder, seed: int, fault: Fault | None, quirks: Quirks
    ) -> None:
        self._standins = standins
        self._machine = RealMachine(standins, seed, quirks)
        self._world = World(self._machine, seed, fault)
        self._key = secrets.token_hex()
        kh2ctl = KH2CTL | {
            "instances": KH2CTL["instances"]._replace(handler=self._instances),
            "kill": KH2CTL["kill"]._replace(handler=self._kill),
        }
        self._tools = TOOLS | {"kh2ctl": partial(answer, kh2ctl)}

    def join_network_of(self, other: WorldServer) -> None:
        self._world.listeners = other._world.listeners

    async def serve(self, listening: asyncio.Barrier, clock_ahead_ms: int) -> None:
        async with await asyncio.start_server(self._connected, LOOPBACK, 0) as server:
            address = {"port": server.sockets[0].getsockname()[1], "key": self._key}
            self._standins.address.touch(0o600)
            self._standins.address.write_text(json.dumps(address), encoding="utf-8")
            if await listening.wait() == 0:
                print("ready", flush=True)
            try:
                await first_of(self._tick(clock_ahead_ms), self._show_windows())
            finally:
                for game in list(self._world.games.values()):
                    self._world.end_game(game)

    async def _tick(self, ahead_ms: int) -> None:
        clock, began = self._world.clock, time.monotonic()
        clock.uptime_ms = system.tick_ms() + ahead_ms
        while True:
            await asyncio.sleep(began + (clock.ticks + 1) / TICK_RATE - time.monotonic())
            while clock.ticks + 1 <= (time.monotonic() - began) * TICK_RATE:
                if self._world.tick():
                    break

    async def _show_windows(self) -> None:
        if self._machine.quirks.window == "none":
            await asyncio.Future()
        from tools.standins.desktop import show_windows  # X11 only

        await show_windows(self._world)

    async def _connected(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with closing(writer), suppress(asyncio.CancelledError, ConnectionError):
            hello = json.loads(await reader.readline() or "{}")
            if hello.pop("key", None) != self._key:
                return
            peer = Peer(reader, writer, **hello)
            self._standins.note_start({"time": time.time(), **hello, "held": self._held_pads()})
            mischief = self._standins.mischief(peer.program, peer.args)
            if peer.program == "game":
                await self._host_game(peer, mischief)
            elif peer.program in TOOLS:
                await first_of(self._answer(peer, mischief), peer.hear())
            elif peer.program != "relay" or await _holds_port(peer):
                await first_of(self._host_service(peer, mischief), peer.hear())

    def _held_pads(self) -> list[int]:
        return [pid for pid, game in self._world.games.items() if any(game.pad.mailbox)]

    async def _answer(self, tool: Peer, mischief: Mischief | None) -> None:
        caller.set(tool)
        reply = await self._tools[tool.program](self._world, tool.args, tool.env)
        if not mischief or await _misbehave(tool, mischief):
            tool.order("say", reply)
            tool.order("leave", 0 if json.loads(reply)["ok"] else 1)
        elif mischief.manner == "garbage":
            tool.order("leave", 0)
        await asyncio.Future()  # until it has left

    async def _host_service(self, peer: Peer, mischief: Mischief | None) -> None:
        if mischief and mischief.manner == "slow":
            await asyncio.sleep(mischief.seconds)
        program = SERVICES[peer.program](
            self._world, peer.args, peer.env, lambda line: peer.order("say", line.decode())
        )
        try:
            if mischief and not await _misbehave(peer, mischief) and mischief.manner == "hang":
                program.terminate()
            else:
                ended = self._world.clock.until(lambda: program.exit_code is not None)
                await first_of(ended, _follow_suspension(peer, program))
                peer.order("leave", program.exit_code)
            await asyncio.Future()
        finally:
            program.terminate()

    async def _host_game(self, peer: Peer, mischief: Mischief | None) -> None:
        if mischief and mischief.manner == "slow":
            await asyncio.sleep(mischief.seconds)
        await self._machine.welcome_game(peer)
        try:
            await first_of(self._follow_beats(peer), self._spoil_game(peer, mischief))
        finally:
            if game := self._world.games.get(peer.pid):
                self._world.end_game(game)

    async def _follow_beats(self, peer: Peer) -> None:
        while True:
            beat = asyncio.ensure_future(peer.hear())
            await asyncio.wait([beat], timeout=SILENCE_SECONDS)
            game = self._world.games.get(peer.pid)
            if game and not beat.done() and not game.suspended:
                game.suspended = True
                await beat
                game.suspended = False
            if await beat is None:
                return

    async def _spoil_game(self, peer: Peer, mischief: Mischief | None) -> None:
        if mischief:
            await asyncio.sleep(mischief.seconds)
            if mischief.manner == "die":
                return
            if game := self._world.games.get(peer.pid):
                game.suspended |= mischief.manner == "hang"
                if mischief.manner == "garbage":
                    game.log(GARBAGE.strip())
        await asyncio.Future()

    def _unowned(self) -> list[int]:
        games = processes.named(self._standins.game_file.name)
        return [game.pid for game in games if game.pid not in self._world.games]

    async def _instances(self, call: ToolRun) -> Reply:
        owned = (await KH2CTL["instances"].handler(call))["instances"]
        others = [{"processId": pid, "owned": False} for pid in self._unowned()]
        return {"instances": owned + [game | {"windowTitle": "", "log": ""} for game in others]}

    async def _kill(self, call: ToolRun) -> Reply:
        reply, given = await KH2CTL["kill"].handler(call), call.given
        asked = (
            pid for pid in self._unowned() if given.has("--all") or pid == given.integer("--pid")
        )
        return reply | {"skippedUnowned": list(asked)}


def _take_stdin() -> int:
    """Move standard input to a new descriptor: on Windows a blocked read of 0 blocks DLL loads."""
    taken = os.dup(0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    return taken


async def _holds_port(relay: Peer) -> bool:
    given = Arguments(relay.args, "--port", ignore_unknown=True)
    port = given.text("--port", str(DEFAULT_PORT))
    relay.order("hold_port", int(port) if port.isdecimal() else 0)
    return await relay.hear() is not None


async def _follow_suspension(peer: Peer, program: ConsoleProgram) -> None:
    """Stall the simulated program for as long as its real process is suspended."""
    was_stopped = False
    with suppress(psutil.Error):
        process = psutil.Process(peer.pid)
        while peer.program == "runtime":
            if (is_stopped := process.status() == psutil.STATUS_STOPPED) != was_stopped:
                (program.suspend if is_stopped else program.resume)()
            was_stopped = is_stopped
            await asyncio.sleep(SUSPENSION_POLL_SECONDS)
    await asyncio.Future()


async def _misbehave(peer: Peer, mischief: Mischief) -> bool:
    """Play the mischief. Gives whether the program then goes on as usual."""
    await asyncio.sleep(mischief.seconds)
    if mischief.manner == "die":
        peer.order("leave", DYING_CODE)
    elif mischief.manner == "garbage":
        peer.order("say", GARBAGE)
    return mischief.manner == "slow"


async def _serve_pcs(options: Namespace) -> None:
    """Each PC has a world of its own, and a runtime finds a relay in either."""
    fault = Fault(options.fault) if options.fault else None
    servers = [
        WorldServer(StandinFolder(folder), options.seed + number, fault, quirks_of(options))
        for number, folder in enumerate(filter(None, [options.folder, options.second_pc]))
    ]
    servers[-1].join_network_of(servers[0])
    listening, ahead = asyncio.Barrier(len(servers)), chain(options.clock_ahead, repeat(0))
    await first_of(
        *(server.serve(listening, next(ahead)) for server in servers),
        asyncio.to_thread(os.read, _take_stdin(), 1),
    )


def main() -> None:
    options = parser.parse_args()
    if options.quick_boot:
        process_commands.WINDOW_MS, title.LOGO_TICKS = 10, TICK_RATE
    asyncio.run(_serve_pcs(options))


if __name__ == "__main__":
    main()
