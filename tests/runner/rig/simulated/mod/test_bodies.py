import asyncio
from collections import Counter

import pytest

from scenarios.game import memory
from scenarios.game.channels import DownedCommand, DownedResult
from scenarios.game.objects import Motion
from tests.runner.rig.simulated.table import PAST_HALL_DOOR, play

SORA_SEAT = {"PROFILE": "0x54"}


async def census(seat):
    return Counter(a["name"] for a in await seat.actors() if a["objectType"] in (0, 5))


def test_a_sora_seat_is_sora_on_both_screens_and_again_after_continue():
    async def script(table):
        host, friend = await table.prologue({}, SORA_SEAT)
        assert await census(friend) == {"P_EX110": 1}
        await table.leave_hall()
        await host.sees("released admitted")
        mixed = {"P_EX110_BTLF": 1, "P_EX100": 1, "W_EX010_10": 1, "W_EX010_20": 2}
        assert await census(host) == await census(friend) == mixed
        assert [(await seat.peek(memory.MEMBER_0))[0] for seat in (host, friend)] == [803, 84]
        await table.wipe_and_continue()
        assert await census(host) == {"P_EX110": 1}
        assert await census(friend) == {"P_EX100": 1, "W_EX010_20": 1}
        assert [len(seat.lines("encounter exit")) for seat in (host, friend)] == [0, 1]

    play(script)


def test_born_comes_while_the_load_is_still_running():
    async def script(table):
        host, _ = await table.prologue()
        await host.place(*PAST_HALL_DOOR)
        while "born" not in host.text:
            await table.rig.wait_for_output()
        assert await host.peek(memory.IN_FIELD, memory.OWN_PLAYER) == [0, "0x0"]
        await host.sees("load complete serial=2", within=0.2)
        assert host.fields("born")[0]["load"] == "1"

    play(script)


def test_without_the_prologue_party_there_is_no_clone():
    async def script(table):
        host, friend = await table.prologue({"PROLOGUE_PARTY": "0"}, {"PROLOGUE_PARTY": "0"})
        await host.place(*PAST_HALL_DOOR)
        await friend.sees("client arrived epoch=2")
        assert await census(host) == {"P_EX110": 1}
        assert len(host.lines("[prologue]")) == len(host.lines("[prologue] off")) == 1

    play(script)


@pytest.mark.parametrize(("profile", "hp_while_down"), [({}, 1), (SORA_SEAT, 0)])
def test_a_revive_needs_nearness_and_a_long_enough_hold(profile, hp_while_down):
    async def script(table):
        host, friend = await table.prologue({}, profile)
        await table.enter_hall()
        await host.ask("hit", "drop", "--on")
        assert await friend.command() == DownedResult.Ok
        assert await friend.command() == DownedResult.WrongState
        assert (await host.clone())["motionId"] == Motion.DOWN
        x, y, z = (await friend.me())["position"].values()
        for distance, ms, hp in (
            (170, 1600, hp_while_down),
            (90, 800, hp_while_down),
            (90, 1600, 5),
        ):
            await host.place(x - distance, y, z)
            await host.press("triangle", ms)
            assert (await friend.me())["hp"] == hp
        assert await friend.command(DownedCommand.REVIVE) == DownedResult.WrongState

    play(script)


def test_a_seat_cannot_be_downed_in_its_intro_and_one_down_is_no_game_over():
    async def script(table):
        host, friend = await table.reach_hold()
        await asyncio.sleep(2)
        assert await friend.command() == DownedResult.InEvent
        await host.sees("released admitted")
        await host.command()
        await asyncio.sleep(5)
        assert not host.lines("full party down")
        await friend.command()
        await host.sees("full party down", within=1.3)

    play(script)
