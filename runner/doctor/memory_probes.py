"""Compare direct reads with kh2ctl's. The boot has already checked the main addresses."""

from runner.control.memory import FIELDS_PER_PEEK, GameMemory
from runner.doctor.probed_game import NotTried, ProbedGame, expect
from scenarios.game import memory
from scenarios.game.memory import ActorAt, ObjentryAt, spell_address
from scenarios.game.objects import address_of
from scenarios.game.save import CHARACTERS, FORMS, SAVE

STEADY_FIELDS = (*memory.LOCATION, memory.OWN_PLAYER, memory.MEMBER_0, memory.OPEN_MENU)


def _through_peek(probed: ProbedGame) -> GameMemory:
    return GameMemory(probed.game.peek, lambda: None, probed.game.overrides)


async def _peek(probed: ProbedGame) -> str:
    await _through_peek(probed).read_ranges((SAVE, 8 * FIELDS_PER_PEEK))
    return f"{FIELDS_PER_PEEK} fields in a call"


async def _direct_reads(probed: ProbedGame) -> str:
    direct, peeked = probed.game.memory, _through_peek(probed)
    if not direct.is_direct:
        raise NotTried("rig.yaml says 'reads: kh2ctl'")
    values = await direct.read(*STEADY_FIELDS), await peeked.read(*STEADY_FIELDS)
    for field, found, assumed in zip(STEADY_FIELDS, *values, strict=True):
        expect(f"a direct read of {spell_address(field.offset)}", found, assumed)
    rows = [(SAVE + row.offset, row.length) for row in (CHARACTERS, FORMS)]
    ours = b"".join(await direct.read_ranges(*rows))
    theirs = b"".join(await peeked.read_ranges(*rows))
    differing = sum(a != b for a, b in zip(ours, theirs, strict=True))
    expect("the number of SAVE bytes that differ from peek's", differing, 0)
    return f"{len(STEADY_FIELDS)} fields and {len(ours)} SAVE bytes equal those of kh2ctl peek"


async def _objentry(probed: ProbedGame) -> str:
    read, own = probed.game.memory, await probed.own_actor()
    (entry,) = await read.read_at(address_of(own), ActorAt.OBJENTRY)
    if entry >= await read.module_base():
        expect(
            "the player's object id", await read.read_at(entry, ObjentryAt.ID), [own["objectId"]]
        )
    return f"{own['name']} with {own['hp']} HP, the same in memory"


async def _play_state(probed: ProbedGame) -> str:
    state = await probed.game.play_state()
    expect(f"whether the player is free, from {state},", state.is_free, True)
    expect("the freeze mask", await probed.game.memory.read(memory.FREEZE_MASK), [0])
    return f"free in room {state.world}, {state.room}"


PROBES = {
    "peek": _peek,
    "direct reads": _direct_reads,
    "entities": _objentry,
    "play state": _play_state,
}
