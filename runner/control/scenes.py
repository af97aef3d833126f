"""Take one look at a seat."""

from collections.abc import Sequence

from judge.evidence.scene import FormState, Scene
from runner.control.game import Game
from runner.control.waiting import together
from scenarios.game import memory
from scenarios.game.memory import ActorAt, StatusAt
from scenarios.game.objects import Actor, ObjectType, address_of
from scenarios.game.places import Location
from scenarios.game.save import SAVE, SaveRange


async def read_save(game: Game, rows: Sequence[SaveRange]) -> dict[SaveRange, bytes]:
    data = await game.memory.read_ranges(*((SAVE + row.offset, row.length) for row in rows))
    return dict(zip(rows, data, strict=True))


async def read_scene(game: Game, rows: Sequence[SaveRange]) -> Scene:
    fields = (memory.OWN_PLAYER, memory.MEMBER_0, memory.FREEZE_MASK, *memory.LOCATION)
    (own, member0, mask, *location), actors, save = await together(
        game.memory.read(*fields), game.actors(), read_save(game, rows)
    )
    bodies = [a for a in actors if a["objectType"] == ObjectType.PLAYER and int(a["status"], 16)]
    states = await together(*(_form_state(game, body) for body in bodies))
    forms = dict(zip(map(address_of, bodies), states, strict=True))
    return Scene(Location(*location), own, member0, mask, actors, forms, save)


async def _form_state(game: Game, body: Actor) -> FormState:
    (form,), (row,) = await together(
        game.memory.read_at(address_of(body), ActorAt.FORM),
        game.memory.read_at(int(body["status"], 16), StatusAt.FORM_ROW),
    )
    return FormState(form, row)
