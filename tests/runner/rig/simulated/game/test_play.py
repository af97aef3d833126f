import asyncio
from math import dist

import pytest

from runner.rig.simulated.game.enemy import SimulatedEnemy
from scenarios.game import memory
from scenarios.game.objects import ground_position
from scenarios.game.places import AXEL_II, COMPUTER_ROOM, COURTYARD_SOLDIERS, SOLDIER_TRIGGER
from tests.runner.rig.simulated.table import now, play


def test_the_door_is_reached_by_steering_with_the_camera_and_not_by_standing():
    async def script(table):
        (seat,) = await table.boot({}, roxas=True)
        await asyncio.sleep(30)
        assert await seat.peek(*memory.LOCATION) == list(COMPUTER_ROOM)
        start = ground_position(await seat.me())
        await seat.ask("player-input", "--ly", 1, "--duration-ms", 500)
        moved = [abs(a - b) for a, b in zip(start, ground_position(await seat.me()), strict=True)]
        assert min(moved) > 50, "the camera must not look along an axis"
        await seat.steer(-250, -1400, 3000)
        await seat.sees("load complete serial=2 transition=1 room=02/13", within=2)

    play(script)


def test_a_swing_lands_from_250_units_and_not_from_500_once_axels_guard_is_down(monkeypatch):
    async def script(table):
        (seat,) = await table.boot({}, roxas=True)
        await seat.ask("warp", "--world", 2, "--room", 20)
        await asyncio.sleep(5)
        (axel,), hps = await seat.enemies(), []
        x, z = ground_position(axel)
        for distance in (500, 250):
            await seat.place(x, 0, z + distance)
            await seat.press("cross")
            await asyncio.sleep(0.3)
            hps.append((await seat.enemies())[0]["hp"])
        return hps

    assert play(script) == [345, 345]
    monkeypatch.setattr(SimulatedEnemy, "can_be_hit", True)
    assert play(script) == [345, 341]


def test_without_the_downed_switch_death_is_a_game_over_and_continue_restores_hp():
    async def script(table):
        (seat,) = await table.boot({})
        await seat.ask("warp", "--world", 5, "--room", 6, "--btl", COURTYARD_SOLDIERS.btl)
        await asyncio.sleep(5)
        assert not await seat.enemies()
        await seat.place(*SOLDIER_TRIGGER)
        await asyncio.sleep(25)
        task, menu = await seat.peek(memory.GAME_OVER_TASK, memory.OPEN_MENU)
        assert int(task, 16) and menu == memory.Menu.GAME_OVER
        await seat.press("cross")
        await asyncio.sleep(2)
        assert (await seat.me())["hp"] == 24

    play(script)


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_two_bots_clear_the_hall_in_about_a_minute_hurt_but_standing(seed):
    async def script(table):
        host, friend = seats = await table.prologue()
        await table.enter_hall()
        assert [enemy["hp"] for enemy in await friend.enemies()] == [40] * 4
        started = now()
        async with asyncio.timeout(90):
            await asyncio.gather(*(s.fight(lambda: "host end trap" in host.text) for s in seats))
        assert now() - started > 35
        assert all([10 <= (await seat.me())["hp"] < 22 for seat in seats])
        assert len(friend.lines("client: host death netId")) == 6
        await friend.sees("client arrived epoch=3")
        assert await friend.peek(*memory.LOCATION) == list(AXEL_II.location)
        assert not table.relay.lines("Desync")

    play(script, seed)


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_axel_hits_both_seats_backs_off_and_in_the_end_downs_those_who_stand_still(seed):
    async def script(table):
        host, _ = seats = await table.reach_hold()
        await host.sees("released admitted")
        await asyncio.sleep(8)
        clearances = []
        for _ in range(24):
            await asyncio.sleep(0.5)
            axel = ground_position((await host.enemies())[0])
            clearances.append(min([dist(axel, ground_position(await s.me())) for s in seats]))
        assert min(clearances) < 300 and max(clearances) >= 600
        assert all([(await seat.me())["hp"] < 22 for seat in seats])
        await asyncio.sleep(100)
        assert not any(seat.lines("gate intercept") for seat in seats)
        await host.sees("full party down", within=150)

    play(script, seed)
