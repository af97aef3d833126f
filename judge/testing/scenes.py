"""What an `observe` step or a window's edge sees in one game."""

from collections.abc import Sequence

from judge.evidence.scene import FormState, Scene
from scenarios.format.steps.evidence import PERSONAL_ROWS
from scenarios.game.memory import spell_address
from scenarios.game.objects import DUAL_WIELD, Actor, Body
from scenarios.game.places import Location

# The addresses of a game's own body, of the other seat's clone, and of an enemy.
OWN, CLONE, FOE = 0x7FF612340000, 0x7FF612350000, 0x7FF612360000


def actor(name: str, address: int, hp: int = 22, team: int = 1, object_type: int = 0) -> Actor:
    return {
        "address": spell_address(address),
        "name": name,
        "objectType": object_type,
        "team": team,
        "hp": hp,
    }


def scene(location: Location, *bodies: Body, mask: int = 0, others: Sequence[Actor] = ()) -> Scene:
    """A game that holds these bodies, its own first, with their keyblades and a blank SAVE."""
    players = dict(zip((OWN, CLONE), bodies, strict=False))
    actors = [actor(body.name, address) for address, body in players.items()]
    blades = [name for body in bodies for name in body.keyblades]
    actors += [actor(name, FOE + 16 + n, -1, 0, 5) for n, name in enumerate(blades)]
    forms = {at: FormState(b.form, 0x8100 * (b is DUAL_WIELD)) for at, b in players.items()}
    save = {span: bytes(span.length) for span in PERSONAL_ROWS}
    return Scene(location, OWN, bodies[0].object_id, mask, [*actors, *others], forms, save)
