import asyncio

from scenarios.game.channels import DownedCommand, DownedResult
from tests.runner.rig.simulated.table import PROLOGUE, play

TO_HALL = ("warp", "--world", 2, "--room", 19)


def test_a_downed_roxas_sits_out_in_the_next_room_and_can_be_revived_there():
    async def script(table):
        host, friend = await table.prologue()
        await table.enter_hall()
        await friend.command()
        await asyncio.sleep(1)
        await host.ask(*TO_HALL)
        await friend.sees("sitting out in the new room")
        assert friend.lines("next room (teammate-up: teammates known=1 downed=0)")
        (down,), (again,) = map(friend.fields, ("gate intercept", "sitting out in the new room"))
        assert int(again["episode"], 16) == int(down["episode"], 16) + 1
        assert (again["room"], (await friend.me())["hp"]) == ("2/19", 1)
        assert await friend.command() is DownedResult.WrongState

        await host.place(*(await friend.me())["position"].values())
        await asyncio.sleep(1)
        for _ in range(2):  # a hit can spoil one hold
            await host.press("triangle", 1600)
        await friend.sees("revive returned hp=5/22 flags9B8=0x0 logical=1 fault=0 state=1")
        assert host.lines(f"hold complete -> RequestRevive(slot=1 episode={again['episode']})")

    play(script)


def test_a_won_fight_and_a_wipe_stand_a_roxas_up():
    async def script(table):
        host, friend = await table.prologue()
        await table.enter_hall()
        await friend.command()
        for _ in range(2):
            for enemy in await host.enemies():
                await host.ask("hit", "kill", "--victim", enemy["address"])
            await asyncio.sleep(0.5)
        await friend.sees("hp=1 -> 5 target=5 owed return")
        await host.sees("released admitted")
        await table.wipe_and_continue()
        for seat in (host, friend):
            assert seat.lines("next field frame (full-party: teammates known=1 downed=1)")
            assert not seat.lines("sitting out")

    play(script)


def test_sora_has_his_own_revive_lines_and_is_refused_after_a_room_change():
    async def script(table):
        (sora,) = await table.boot(PROLOGUE)
        await sora.command()
        await sora.command(DownedCommand.REVIVE)
        assert sora.lines("hp=6/24 flags9B8=0x0 deadAction=0 controllerOff=0 guardUsed=1 state=1")
        assert not sora.lines("logical=") and not sora.lines("fault=")
        (configured,), (down,) = map(sora.fields, ("[downed] configure", "gate intercept"))
        assert int(down["episode"], 16) == int(configured["episodeBase"], 16) + 1
        await sora.command()
        await sora.ask(*TO_HALL)
        assert sora.lines("hold lost reason=2")
        assert await sora.command() is DownedResult.NotReady

    play(script)
