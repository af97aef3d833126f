"""However a scenario misbehaves, the world keeps ticking and answering."""

import asyncio
from contextlib import suppress

from hypothesis import given, settings
from hypothesis import strategies as st

from runner.rig.simulated.faults import FAULTS
from scenarios.game import memory
from scenarios.game.channels import DownedCommand
from scenarios.game.places import SHADOW_TRIGGER, SOLDIER_TRIGGER
from tests.runner.rig.simulated.table import PAST_HALL_DOOR, PROLOGUE, ROLES, SEEDED, Table, play

ROOMS = [(2, 19), (2, 20), (2, 21), (5, 6), (4, 26), (200, 200)]
SPOTS = [PAST_HALL_DOOR, SHADOW_TRIGGER, SOLDIER_TRIGGER]
FLAGS = [memory.FREEZE_MASK, memory.OPEN_MENU, memory.IN_FIELD, memory.GAME_OVER_TASK, memory.ROOM]
ENVS = [PROLOGUE, PROLOGUE | {"PROFILE": "0x54"}, PROLOGUE | {"ENEMY_TARGET_REMOTE": "1"}, {}]
ENVS += [{"ENEMY_TARGET_REMOTE": "1", "TRACE_HITS": "1", "AXEL_BOUNDARY_TRACE": "1"}]


def pick(choices, number):
    return choices[number % len(choices)]


async def warp(seat, number):
    world, room = pick(ROOMS, number)
    await seat.ask("warp", "--world", world, "--room", room, "--timeout-ms", 3000)


async def teleport(seat, number):
    with suppress(RuntimeError):  # no own player during a load
        await seat.place(*pick(SPOTS, number))


async def strike(seat, number):
    for actor in (await seat.actors())[number % 4 :]:
        await seat.ask("hit", "damage", "--victim", actor["address"], "--amount", number - 5)


async def press(seat, number):
    await seat.press(pick(["cross", "start", "circle", "triangle"], number))


async def command(seat, number):
    with suppress(TimeoutError, AttributeError):  # no frames, or no channel
        await seat.command(pick(list(DownedCommand), number))


async def rejoin(seat, number):
    await seat.runtime.stream.stop()
    if number % 4:
        await seat.join(pick(ROLES, number))


async def poke(seat, number):
    await seat.poke(pick(FLAGS, number), number % 3)


async def relaunch(seat, number):
    await seat.ask("kill")
    seat.pid = (await Table(seat.rig).launch(pick(ENVS, number))).pid
    await rejoin(seat, number)


MOVES = st.tuples(
    st.sampled_from([warp, teleport, strike, press, command, rejoin, poke, relaunch]),
    st.integers(0, 2),
    st.integers(0, 500),
    st.floats(0, 6),
)


@settings(SEEDED, max_examples=20)
@given(
    st.lists(st.sampled_from(ENVS), min_size=1, max_size=3),
    st.booleans(),
    st.sampled_from([None, *FAULTS]),
    st.lists(MOVES, min_size=8, max_size=16),
)
def test_no_sequence_of_calls_breaks_the_world(envs, roxas, fault, moves):
    async def script(table):
        seats = await table.boot(*envs, roxas=roxas)
        await table.connect()
        for move, seat, number, delay in moves:
            await move(pick(seats, seat), number)
            await asyncio.sleep(delay)
        return [await seat.ask(name) for seat in seats for name in ("state", "entities", "capture")]

    assert all(reply["ok"] for reply in play(script, fault=fault))
