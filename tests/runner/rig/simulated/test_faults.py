"""Each fault has a symptom, which a sound mod does not show in the same play."""

import asyncio

import pytest

from runner.rig.simulated.faults import FAULTS, Fault
from scenarios.game.memory import Field
from scenarios.game.save import SAVE, form_row
from tests.runner.rig.simulated.mod.test_targeting import (
    FORWARD,
    MIRROR,
    among_shadows,
    total_damage,
)
from tests.runner.rig.simulated.table import play


async def through_axel(table):
    def save_files():
        return {path: path.read_bytes() for path in table.rig.saves.rglob("*.*")}

    saves, row = save_files(), Field(SAVE + form_row(10), "u32")
    host, friend = await table.reach_hold({}, {"PROFILE": "0x54"})
    await friend.sees("born site=tt20")
    await asyncio.sleep(1)
    hp, row_before, clone = (await friend.me())["hp"], await friend.peek(row), await friend.clone()
    await friend.ask("hit", "damage", "--victim", clone["address"], "--amount", 1)
    symptoms = {
        Fault.SHARED_STATUS: (await friend.me())["hp"] != hp,
        Fault.FORM_ROW_WRITE: await friend.peek(row) != row_before,
        Fault.SINGLE_KEYBLADE: len(await friend.actors("W_EX010_20")) < 2,
    }
    await friend.sees("control released at=02/14")
    await table.wipe_and_continue()
    (release,) = host.fields("[combat-admission] released ")
    after_continue = friend.text.partition("load complete serial=5")[2]
    return symptoms | {
        Fault.NO_ENCOUNTER_EXIT: (await friend.me())["name"] != "P_EX100",
        Fault.STALE_CLONE_DRIVEN: clone["address"][2:] in after_continue,
        Fault.FROZEN_CLONE: not friend.lines("[puppet 0]"),
        Fault.RELEASE_BEFORE_ACK: release["failed"] == "0" and release["missingSeats"] != "0",
        Fault.STALE_ACK_ADMITS: bool(host.lines("epoch=2 result=accepted")),
        Fault.CONTINUE_ARMS: bool(host.lines("armed=1")),
        Fault.BOSS_NOT_FROZEN: release["owned"] == "0",
        Fault.NEVER_PUBLISHED: release["epoch"] == "0",
        Fault.SAVE_FILE_WRITTEN: save_files() != saves,
    }


async def through_the_deadline(table):
    host, _ = await table.reach_hold({}, {"COMBAT_ADMISSION_ACK": "0"})
    await asyncio.sleep(15.25)
    return {Fault.LATE_DEADLINE: not host.lines("outcome=deadline")}


async def against_axel(table):
    host, friend = await table.reach_hold({}, {})
    await friend.sees("control released at=02/14")
    await friend.fight(lambda: friend.lines("objectId=81 attackId"))
    await asyncio.sleep(5)
    await friend.command()
    await asyncio.sleep(12)
    sent, applied = (len(seat.lines("objectId=81 attackId")) for seat in (friend, host))
    counters = friend.fields("[enemy-mirror] actor ")[-1]
    return {
        Fault.HIT_COUNTED_TWICE: applied > sent,
        Fault.LOST_CLAIM: applied < sent,
        Fault.SECOND_BRAIN: counters["skips"] != counters["updates"],
        Fault.DOWNED_SEAT_CHOSEN: host.fields("] boss-target ")[-1]["owner"] == "1",
    }


async def through_a_resync(table):
    host, friend = await table.prologue({}, {})
    await host.ask("world-resync", "--slot", 1)
    await asyncio.sleep(5)
    return {Fault.RESYNC_NEVER_CONVERGES: friend.fields("[resync] ack ")[-1]["status"] != "2"}


def in_forward_mode(fault):
    host, _, lost = among_shadows(FORWARD, fault)
    forwarded = total_damage(host.fields("] forward "))
    return {Fault.DOUBLE_DAMAGE: lost > forwarded, Fault.OWNER_IMMUNE: lost == 0}


def in_mirror_mode(fault):
    host, _, _ = among_shadows(MIRROR, fault)
    return {
        Fault.FORWARD_IN_MIRROR: bool(host.lines("] forward ")),
        Fault.NEVER_TARGETS_FRIEND: not host.lines("] assign "),
    }


PLAYS = (
    lambda fault: play(through_axel, fault=fault),
    lambda fault: play(through_the_deadline, fault=fault),
    lambda fault: play(against_axel, fault=fault),
    lambda fault: play(through_a_resync, fault=fault),
    in_forward_mode,
    in_mirror_mode,
)


@pytest.fixture(scope="module")
def sound():
    return {each: each(None) for each in PLAYS}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_shows_its_own_symptom_and_no_other(fault, sound):
    (each,) = [each for each, symptoms in sound.items() if fault in symptoms]
    assert not any(sound[each].values())
    assert [name for name, shows in each(fault).items() if shows] == [fault]
