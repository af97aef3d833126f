import asyncio

import pytest

from scenarios.game.places import SHADOW_TRIGGER
from scenarios.game.switches import GAME_BUILD
from tests.runner.rig.simulated.table import PORT, play

TO_SHADOWS = ("warp", "--world", 5, "--room", 6, "--btl", 1)


@pytest.mark.parametrize(
    ("mode", "alone", "together"), [("normal", 20, 32), ("hard", 26, 40), ("unknown", 20, 20)]
)
def test_a_late_joiner_keeps_the_epoch_and_counts_from_the_next_room(mode, alone, together):
    async def shadows_hp(host, friend):
        await host.place(*SHADOW_TRIGGER)
        await asyncio.sleep(1)
        return {enemy["maxHp"] for seat in (host, friend) for enemy in await seat.enemies()}

    async def script(table):
        host, friend = await table.boot({}, {})
        await host.ask(*TO_SHADOWS)
        await table.start_relay()
        await host.join("player", env={"COOP_DIFFICULTY": mode})
        await host.sees("host arrived")
        assert await shadows_hp(host, host) == {alone}
        await friend.join("friend1", env={"COOP_DIFFICULTY": "hard"})
        await friend.sees("client arrived epoch=1 ")
        assert len(host.lines("host arrived")) == len(friend.lines("[progresssync] apply")) == 1
        assert await shadows_hp(friend, friend) == {alone}

        await host.ask(*TO_SHADOWS)
        await friend.sees("client arrived epoch=2 ")
        assert await shadows_hp(host, friend) == {together}
        rooms = [seat.fields("[coop-difficulty] room") for seat in (host, friend)]
        assert [room["players"] for room in rooms[0]] == ([] if mode == "unknown" else ["1", "2"])
        assert rooms[1] == [room | {"role": "client"} for room in rooms[0]]

    play(script)


def test_a_taken_slot_is_refused_in_words_and_a_full_relay_just_closes_the_link():
    async def script(table):
        host, other = await table.launch(), await table.launch()
        await table.start_relay(
            "--port", PORT, "--build", GAME_BUILD, "--mod", "", "--max-peers", "1"
        )
        await (await host.join("player")).sees("Verified")
        taken = await other.join("player")
        await taken.sees("Network: refused by relay: Requested slot 0 is already taken")
        await taken.stream.stop()
        full = await other.join("friend1")
        await full.sees("Networking stopped")
        assert not full.lines("refused by relay")
        assert (await host.ask("focus"))["ok"]

    play(script)
