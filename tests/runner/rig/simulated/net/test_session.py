import asyncio
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from runner.rig.simulated.clock import Clock
from runner.rig.simulated.net.link import ImpairedLink, Impairment
from scenarios.game.memory import Field
from scenarios.game.save import CHESTS, SAVE
from scenarios.game.switches import GAME_BUILD
from tests.runner.rig.simulated.table import PAST_HALL_DOOR, PORT, SEEDED, play


@pytest.mark.parametrize(
    ("relay_args", "reason"),
    [
        (
            ["--port", PORT, "--mod", ""],
            f"Network: refused by relay: Version mismatch: build={GAME_BUILD} content=none mod="
            " (relay expects build=dev content=none mod=)",
        ),
        (["--port", PORT, "--build", GAME_BUILD], "content=none mod=none)"),
        (["--build", GAME_BUILD, "--mod", ""], "Networking stopped: connection timed out"),
    ],
)
def test_a_runtime_that_cannot_join_says_why_and_stays_alive(relay_args, reason):
    async def script(table):
        seat = await table.launch()
        await table.start_relay(*relay_args)
        runtime = await seat.join("player")
        await asyncio.sleep(15)
        assert len(runtime.lines(reason)) == len(runtime.lines("Networking stopped")) == 1
        assert not runtime.lines("Verified")
        assert runtime.stream.exit_code() is None

    play(script)


def test_a_busy_port_and_bad_runtime_arguments_exit_one():
    async def script(table):
        first, second = await table.start_relay(), await table.start_relay()
        runtime = await (await table.launch()).join("referee")
        assert [each.stream.exit_code() for each in (first, second, runtime)] == [None, 1, 1]
        assert "Failed to start session host." in second.text
        await first.stream.stop()
        assert (await table.start_relay()).stream.exit_code() is None

    play(script)


def test_a_join_reloads_the_friends_room_and_its_own_door_is_blocked():
    async def script(table):
        _, friend = await table.prologue()
        assert len(friend.lines("load complete")) == 2
        await friend.place(*PAST_HALL_DOOR)
        await asyncio.sleep(2)
        assert len(friend.lines("client native exit blocked")) == 1
        assert len(friend.lines("load complete")) == 2

    play(script)


def test_the_relay_reports_progress_that_stays_different():
    async def script(table):
        _, friend = await table.prologue()
        assert not table.relay.lines("Desync")
        chest = Field(SAVE + CHESTS.offset, "u8")
        await friend.poke(chest, (await friend.peek(chest))[0] ^ 1)
        await asyncio.sleep(10)
        return table.relay.lines("Desync")

    assert play(script) == ["[SessionHost] Desync: friend1 fields=4 epoch=1"]


def test_latency_on_both_runtimes_lengthens_the_hold_by_four_times_as_much():
    def hold_ms(latency):
        async def script(table):
            host, _ = await table.reach_hold(link=("--link-latency-ms", str(latency)))
            await host.sees("released admitted")
            return int(host.fields("released admitted")[0]["elapsedMs"])

        return play(script)

    assert 5600 <= hold_ms(0) <= 5800
    assert hold_ms(250) - hold_ms(50) == pytest.approx(800, abs=40)


def test_a_running_seats_clone_moves_on_every_frame():
    async def script(table):
        host, friend = await table.prologue()
        await table.enter_hall()
        world, places = table.rig.world, set()
        clone = world.games[friend.pid].mod.avatars.puppets[0]
        running = asyncio.create_task(host.steer(600, 480, 1000))
        await asyncio.sleep(0.3)
        await world.clock.until(lambda: places.add((clone.x, clone.z)), 0.5)
        await running
        return len(places)

    assert play(script) == 30


@SEEDED
@given(st.integers(0, 300), st.integers(0, 300), st.integers(0, 100), st.booleans())
def test_a_link_delays_every_packet_and_loses_or_reorders_no_reliable_one(
    latency, jitter, loss, reliable
):
    clock, arrivals = Clock(0), []
    link = ImpairedLink(clock, Random(1), Impairment(latency, jitter, loss))
    for sent in range(100):
        if sent < 50:
            link.carry(lambda sent=sent: arrivals.append((sent, clock.ticks - sent)), reliable)
        clock.advance()
    assert all(latency <= delay * 1000 / 60 + 1e-6 < latency + jitter + 17 for _, delay in arrivals)
    if reliable:
        assert [sent for sent, _ in arrivals] == list(range(50))
    else:
        assert len(arrivals) == pytest.approx(50 - loss / 2, abs=12)
