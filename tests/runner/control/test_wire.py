import asyncio
import math

import pytest

from runner.control.memory import GameMemory
from runner.control.tools import parse_reply
from runner.rig.interface import RigError
from scenarios.game.memory import KINDS, Field
from scenarios.game.overrides import Overrides

IMAGE = bytes(range(256)) * 20
BASE = 0x7FF600000000


def test_the_reply_is_the_last_line():
    assert parse_reply('warming up\r\n{"ok":false}\r\n{"ok":true}\r\n\r\n') == {"ok": True}


@pytest.mark.parametrize("output", ["", "oops", "[1]", '{"ok":true}\ntrailing', '{"ok":tr'])
def test_anything_else_is_no_reply(output):
    assert parse_reply(output) is None


def test_numbers_that_json_lacks_do_not_spoil_the_reply_or_its_text():
    reply = parse_reply('{"name":"nan inf","x":-nan(ind),"y":-inf,"z":1.#QNAN,"hp":3}')
    assert (reply["name"], reply["y"], reply["hp"]) == ("nan inf", -math.inf, 3)
    assert math.isnan(reply["x"]) and math.isnan(reply["z"])


class Peeks:
    def __init__(self):
        self.sizes, self.running, self.most_at_once = [], 0, 0

    async def __call__(self, fields):
        self.running += 1
        self.most_at_once = max(self.most_at_once, self.running)
        await asyncio.sleep(0)
        self.running -= 1
        sample = {"t": 0}
        for rva, kind in (field.split(":") for field in fields.split(",")):
            (value,) = KINDS[kind].unpack_from(IMAGE, int(rva, 16) % len(IMAGE))
            sample[rva] = f"0x{value:X}" if kind == "u64" else value
        self.sizes.append(len(fields.split(",")))
        return {"ok": True, "moduleBase": f"0x{BASE:X}", "samples": [sample]}


def test_a_range_is_peeked_32_words_a_call_side_by_side():
    peeks = Peeks()
    ranges = asyncio.run(
        GameMemory(peeks, lambda: None, Overrides()).read_ranges((3, 0xE04), (4000, 4))
    )
    assert ranges == [IMAGE[3 : 3 + 0xE04], IMAGE[4000:4004]]
    assert (len(peeks.sizes), max(peeks.sizes)) == (15, 32)
    assert peeks.most_at_once > 1


def test_one_offset_can_be_peeked_as_two_kinds():
    memory = GameMemory(Peeks(), lambda: None, Overrides())
    assert asyncio.run(memory.read(Field(1, "u8"), Field(1, "u16"))) == [1, 0x0201]


class Changing:
    def __init__(self, *reads):
        self.reads = iter(reads)

    def read(self, address, length):
        return next(self.reads)


def test_a_torn_read_is_read_again():
    direct = Changing(b"to", b"ok", b"ok")
    assert asyncio.run(GameMemory(Peeks(), lambda: direct, Overrides()).read_ranges((0, 2))) == [
        b"ok"
    ]


def test_bytes_that_never_hold_still_are_an_error_and_not_a_value():
    direct = Changing(*(bytes([n]) for n in range(99)))
    with pytest.raises(RigError, match="never held still"):
        asyncio.run(GameMemory(Peeks(), lambda: direct, Overrides()).read_ranges((0, 1)))
