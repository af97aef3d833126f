"""The simulator's lines against the examples in the rig's reference."""

import asyncio
import re
from collections import defaultdict

from scenarios.game.channels import DownedCommand
from scenarios.game.places import COURTYARD_SHADOWS, SHADOW_TRIGGER
from tests.runner.rig.simulated.table import play

TAG_AND_WORDS = r"\[[a-zA-Z-]+[ \d]*\](?: [a-z][a-zA-Z:-]*(?= |$))*"


def head_and_keys(line):
    head = re.match(TAG_AND_WORDS, line)
    return head and head[0], re.findall(r"(\w+)=", line)


async def prologue(table):
    traces = {"AXEL_BOUNDARY_TRACE": "1", "ENEMY_MIRROR_TRACE": "1"}
    host, friend = await table.prologue(traces, traces | {"PROFILE": "0x54"})
    await table.leave_hall()
    await host.sees("released admitted")
    await friend.fight(until=lambda: host.lines("[hitclaim] receive"))
    await asyncio.sleep(15)
    for seat in (host, friend):
        await seat.command()
        await seat.command(DownedCommand.REVIVE)
    await table.wipe_and_continue()
    return host.text + friend.text + table.relay.text


async def courtyard(table):
    seats = await table.courtyard(COURTYARD_SHADOWS, SHADOW_TRIGGER, {"ENEMY_TARGET_REMOTE": "1"})
    await asyncio.sleep(15)
    return "".join(seat.text for seat in seats)


def test_each_line_has_the_fields_of_its_documented_form_in_order(shared):
    documented = defaultdict(list)
    for page in (shared / "rig").glob("*.md"):
        for example in re.findall(r"(?m)^    (\[.*)", page.read_text(encoding="utf-8")):
            head, keys = head_and_keys(example)
            documented[head].append(keys)
    # Without ENEMY_TARGET_ALL the line ends sooner than its example.
    documented["[enemy-target] assign"].append(["frame", "enemy", "target", "owner", "mode"])
    lines = (play(prologue) + play(courtyard)).splitlines()
    printed = {(head, tuple(keys)) for head, keys in map(head_and_keys, lines) if head}
    # Later builds append fields.
    wrong = {
        (head, keys)
        for head, keys in printed
        if head in documented
        and not any(list(keys[: len(form)]) == form for form in documented[head])
    }
    assert not wrong, wrong
    compared = dict(printed).keys() & documented.keys()
    assert len(compared) > 60
    assert {"[hitclaim] receive", "[downed] configure", "[downed] logical hold ended"} <= compared
