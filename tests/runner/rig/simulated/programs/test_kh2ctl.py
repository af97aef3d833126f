import asyncio
import json

import pytest

from scenarios.game import memory
from scenarios.game.memory import ActorAt
from scenarios.game.places import COURTYARD_SHADOWS, SHADOW_TRIGGER
from tests.runner.rig.simulated.table import now, play


@pytest.mark.parametrize(
    ("words", "error"),
    [
        ("dance", "does not model the command `dance`"),
        ("launch", "Unknown argument: --pid"),
        ("instances", "Unknown argument: --pid"),
        ("peek --rva=0x10", "Unknown argument"),
        ("peek", "--rva is required"),
        ("peek --rva 0x10:f64", "Unknown peek type"),
        (
            "peek --rva 0x10,0xFFFFFFFFFFFFFF00:u8",
            "peek failed to read RVA 0xFFFFFFFFFFFFFF00 (u8)",
        ),
        ("poke --value 1", "exactly one"),
        ("poke --addr 16 --value 1", "failed to write"),
        ("poke --rva 16 --type f32x3 --value 1,2", "Invalid f32x3"),
        ("player-press --button kick", "Unknown button"),
        ("player-input --lx 2", "--lx must be in -1..1"),
        ("clip --seconds 31", "--seconds must be in"),
        ("warp --world 2", "--room is required"),
        ("warp --world 2 --room 1 --timeout-ms 500", "never safe"),
        ("hit damage --victim 0x10 --amount 1", "No gameplay frame"),
        ("mute", "no audio session"),
    ],
)
def test_refusals_at_the_logos(words, error):
    async def script(table):
        return await (await table.launch()).ask(*words.split())

    reply = play(script)
    assert reply["ok"] is False
    assert error in reply["error"]


def test_a_game_command_without_a_pid_needs_exactly_one_game():
    async def script(table):
        replies = []
        for _ in range(3):
            replies.append(json.loads(await table.rig.run("kh2ctl", ["state"], {})))
            await table.launch()
        return replies

    none, one, two = play(script)
    assert none == {"ok": True, "attached": False}
    assert one["attached"] and one["atTitleOrLoading"]
    assert "Several" in two["error"]


def test_a_dead_game_costs_entities_five_seconds_and_peek_none():
    async def script(table):
        seat = await table.launch()
        await seat.ask("kill")
        for words, seconds in ((["entities"], 5), (["peek", "--rva", "0"], 0)):
            started = now()
            assert not (await seat.ask(*words))["ok"]
            assert now() - started == pytest.approx(seconds, abs=0.05)

    play(script)


def test_poke_peek_and_entities_share_one_memory():
    async def script(table):
        (seat,) = await table.boot({})
        await seat.place(123.456789, 0, -800)
        me = await seat.me()
        assert me["position"] == {"x": 123.457, "y": 0, "z": -800}
        await seat.ask("poke", "--addr", me["status"], "--type", "i32", "--value", 7)
        await seat.ask("poke", "--addr", int(me["address"], 16) + ActorAt.TEAM.offset, "--value", 0)
        assert [(await seat.me())[key] for key in ("hp", "team")] == [7, 0]
        assert await seat.peek(memory.LAST_STATUS_HP, memory.CAMERA_LOOK_AT[2]) == [7, -800]

    play(script)


def test_a_u64_poke_writes_only_four_bytes():
    async def script(table):
        seat = await table.launch()
        await seat.poke(memory.Field(0x1000, "u64"), "0x1122334455667788")
        return await seat.peek(memory.Field(0x1000, "u64"))

    assert play(script) == ["0x55667788"]


def test_hit_replies_name_why_nothing_happened():
    async def script(table):
        (seat,) = await table.boot({})
        victims = [(await seat.me()), *await seat.actors("W_EX010_20"), {"address": "0x10"}]
        return [
            await seat.ask("hit", "damage", "--victim", victim["address"], "--amount", 3)
            for victim in victims
        ]

    rows = [(r["ok"], r["status"], r["hpBefore"], r["hpAfter"]) for r in play(script)]
    assert rows == [(True, 0, 24, 21), (False, 4, -1, -1), (False, 1, -1, -1)]


def test_dropped_hits_take_no_hp_and_are_listed():
    async def script(table):
        (seat,) = await table.boot({})
        await seat.ask("warp", "--world", COURTYARD_SHADOWS.world, "--room", COURTYARD_SHADOWS.room)
        await seat.ask("hit", "drop", "--on")
        await seat.place(*SHADOW_TRIGGER)
        await asyncio.sleep(10)
        me, claims = await seat.me(), (await seat.ask("hit", "claims"))["claims"]
        assert me["hp"] == me["maxHp"]
        assert {claim["victim"] for claim in claims} == {me["address"]}

    play(script)


def test_the_first_of_two_overlapping_inputs_to_end_releases_both():
    async def script(table):
        (seat,) = await table.boot({})
        long = asyncio.create_task(seat.ask("player-input", "--ly", 1, "--duration-ms", 2000))
        await seat.ask("player-input", "--ly", 1, "--duration-ms", 300)
        await asyncio.sleep(0.2)
        stopped_at = (await seat.me())["position"]
        await long
        assert (await seat.me())["position"] == stopped_at

    play(script)


def test_avatarctl_shows_the_other_seat_as_puppet_zero():
    async def script(table):
        host, friend = await table.prologue()
        await host.place(100, 0, -50)
        return json.loads(await table.rig.run("avatarctl", ["peek", "--pid", str(friend.pid)], {}))

    reply = play(script)
    assert reply["localFramesPerSecond"] == 60
    assert reply["puppet1"] is None
    assert reply["puppet0"]["active"]
    assert [reply["puppet0"]["pose"][key] for key in ("owner", "pos")] == [0, [100, 0, -50]]
