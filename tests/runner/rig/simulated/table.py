"""Plays the simulated rig through its wire, with the least that a test needs."""

import asyncio
import json
import re
from math import hypot

from hypothesis import settings

from runner.rig.simulated.rig import SimulatedRig
from scenarios.game import memory
from scenarios.game.channels import DOWNED, DownedAt, DownedCommand, DownedResult
from scenarios.game.memory import KINDS, ActorAt
from scenarios.game.objects import ground_position, is_live_enemy
from scenarios.game.places import HALL_DOOR
from scenarios.game.save import SAVE, party_row
from scenarios.game.switches import GAME_BUILD, PLAYER_DEFAULTS, PREFIX

SEEDED = settings(derandomize=True, deadline=None)
PORT = "27846"
PAST_HALL_DOOR = (HALL_DOOR[0], 0, HALL_DOOR[1] - 10)
ROLES = ("player", "friend1", "friend2")
PROLOGUE = {name.removeprefix(PREFIX): value for name, value in PLAYER_DEFAULTS.items()} | {
    "REVIVE_POLICY": "beginner",
    "DOWNED_SPIKE_FIXTURE": "1",
}


def play(script, seed=1, fault=None):
    """Run `await script(table)` on a new rig and give its result."""
    rig = SimulatedRig(seed, fault)
    try:
        with asyncio.Runner(loop_factory=rig.new_event_loop) as runner:
            return runner.run(script(Table(rig)))
    finally:
        rig.close()


def now():
    return asyncio.get_running_loop().time()


def prefixed(env):
    return {PREFIX + name: value for name, value in env.items()}


class Output:
    def __init__(self, stream):
        self.stream = stream
        self._text = ""

    @property
    def text(self):
        self._text += self.stream.read().decode()
        return self._text

    def lines(self, mark):
        return [line for line in self.text.splitlines() if mark in line]

    def fields(self, mark):
        return [dict(re.findall(r"(\w+)=(\S+)", line)) for line in self.lines(mark)]

    async def sees(self, mark, count=1, within=60):
        async with asyncio.timeout(within):
            while self.text.count(mark) < count:
                await asyncio.sleep(0.1)


class Seat(Output):
    def __init__(self, rig, launched):
        super().__init__(rig.open_log(launched["log"]))
        self.rig, self.pid, self.log_path = rig, launched["processId"], launched["log"]
        self.runtime = None

    async def ask(self, *args):
        words = [*map(str, args), "--pid", str(self.pid)]
        return json.loads(await self.rig.run("kh2ctl", words, {}))

    async def peek(self, *fields):
        reply = await self.ask("peek", "--rva", ",".join(f"{f.offset}:{f.kind}" for f in fields))
        return [reply["samples"][0][memory.spell_address(field.offset)] for field in fields]

    async def poke(self, field, value):
        await self.ask("poke", "--rva", field.offset, "--type", field.kind, "--value", value)

    async def press(self, button, ms=150):
        await self.ask("player-press", "--button", button, "--duration-ms", ms)
        await asyncio.sleep(0.15)

    async def actors(self, name=None):
        return [a for a in (await self.ask("entities"))["actors"] if name in (None, a["name"])]

    async def enemies(self):
        return list(filter(is_live_enemy, await self.actors()))

    async def me(self):
        (own,) = await self.peek(memory.OWN_PLAYER)
        return next(actor for actor in await self.actors() if actor["address"] == own)

    async def clone(self):
        own = (await self.me())["address"]
        return next(a for a in await self.actors() if a["objectType"] == 0 and a["address"] != own)

    async def place(self, x, y, z):
        at = int((await self.me())["address"], 16) + ActorAt.POSITION[0].offset
        await self.ask("poke", "--addr", at, "--type", "f32x3", "--value", f"{x},{y},{z}")

    async def steer(self, x, z, ms):
        look_x, _, look_z, eye_x, _, eye_z = await self.peek(
            *memory.CAMERA_LOOK_AT, *memory.CAMERA_EYE
        )
        here_x, here_z = ground_position(await self.me())
        fx, fz, dx, dz = look_x - eye_x, look_z - eye_z, x - here_x, z - here_z
        length = hypot(fx, fz) * hypot(dx, dz)
        lx, ly = round((dx * fz - dz * fx) / length, 3), round((dx * fx + dz * fz) / length, 3)
        await self.ask("player-input", "--lx", lx, "--ly", ly, "--duration-ms", ms)

    async def fight(self, until):
        while not until():
            x, z = ground_position(await self.me())
            places = list(map(ground_position, await self.enemies()))
            goal = min(places, key=lambda p: hypot(p[0] - x, p[1] - z), default=None)
            if goal and hypot(goal[0] - x, goal[1] - z) > 250:
                await self.steer(*goal, 200)
            else:
                await self.press("cross", 80)
                await asyncio.sleep(0.1)

    async def command(self, command=DownedCommand.KILL):
        channel = self.rig.open_mapping(DOWNED.name(self.pid))

        def word(field):
            return KINDS["i32"].unpack(channel.read(field.offset, 4))[0]

        request = word(DownedAt.REQUEST) + 1
        channel.write(DownedAt.COMMAND.offset, KINDS["i32"].pack(command))
        channel.write(DownedAt.REQUEST.offset, KINDS["i32"].pack(request))
        async with asyncio.timeout(5):
            while word(DownedAt.DONE) != request:
                await asyncio.sleep(0.05)
        return DownedResult(word(DownedAt.RESULT))

    async def join(self, role, *flags, env=PROLOGUE):
        args = ["--network", "--port", PORT, "--pid", str(self.pid), "--role", role, *flags]
        console = await self.rig.start("runtime", [*args, "--peer-id", role], prefixed(env))
        self.runtime = Output(console)
        return self.runtime


class Table:
    def __init__(self, rig):
        self.rig = rig
        self.seats = []
        self.relay = None

    async def launch(self, env=None):
        launched = json.loads(await self.rig.run("kh2ctl", ["launch"], prefixed(env or {})))
        return Seat(self.rig, launched)

    async def boot(self, *envs, roxas=False):
        self.seats = [await self.launch(env) for env in envs]
        await asyncio.sleep(31)
        for seat in self.seats:
            for button in ("down", "cross", *["up"] * roxas, "cross"):
                await seat.press(button)
        await asyncio.sleep(4)
        return self.seats

    async def start_relay(self, *args):
        args = args or ("--port", PORT, "--build", GAME_BUILD, "--mod", "")
        return Output(await self.rig.start("relay", args, {}))

    async def connect(self, *link, env=PROLOGUE):
        self.relay = await self.start_relay()
        for seat, role in zip(self.seats, ROLES, strict=False):
            await (await seat.join(role, *link, env=env)).sees("Verified membership")
        await asyncio.sleep(6)

    async def prologue(self, *extras, link=()):
        """Seats with the player's defaults and those extra switches, in the Computer Room."""
        await self.boot(*(PROLOGUE | extra for extra in extras or ({}, {})), roxas=True)
        await self.connect(*link)
        return self.seats

    async def enter_hall(self):
        visits = len(self.seats[0].lines("control released at=02/13"))
        await self.seats[0].place(*PAST_HALL_DOOR)
        for seat in self.seats:
            await seat.sees("control released at=02/13", visits + 1)

    async def leave_hall(self):
        """Strike the Hall's enemies down, and return as the host's load of Axel's room ends."""
        host = self.seats[0]
        await self.enter_hall()
        visits = host.text.count("born site=tt20") // max(1, len(self.seats) - 1)
        for _ in range(2):
            for enemy in await host.enemies():
                await host.ask("hit", "damage", "--victim", enemy["address"], "--amount", 999)
            await asyncio.sleep(0.5)
        await host.sees("hold at=02/14", visits + 1)

    async def reach_hold(self, *extras, link=()):
        await self.prologue(*extras, link=link)
        await self.leave_hall()
        await self.seats[0].sees("deferred group=1")
        return self.seats

    async def wipe_and_continue(self):
        host = self.seats[0]
        arrivals = self.seats[1].text.count("client arrived")
        for seat in self.seats:
            await seat.command()
        await asyncio.sleep(8)
        await host.press("cross")
        await self.seats[1].sees("client arrived", arrivals + 1)

    async def courtyard(self, location, trigger, env, host_env=None, link=()):
        """The host has a clone and has started the wave. The friend stands in it, the host afar."""
        private = {"NATIVE_SORA_PRIVATE_STATUS": "1"} if host_env is None else host_env
        host, friend = await self.boot(env | private, env)
        await host.poke(memory.Field(SAVE + party_row(location.world) + 1, "u8"), 0)
        flags = [word for name, n in location._asdict().items() for word in (f"--{name}", n)]
        await host.ask("warp", *flags)
        await self.connect(*link, env={})
        await friend.place(*trigger)
        await host.place(*trigger)
        await asyncio.sleep(0.3)
        await host.place(1900, 0, -2000)
        return host, friend
