"""Which bodies a seat selected, and which a scene holds."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from judge.checks.games import Game, Visit
from judge.checks.rules import Objections
from judge.evidence.lines.bodies import Born
from judge.evidence.lines.grammar import between, read
from judge.evidence.scene import Moment, Scene
from judge.finding import Cause, Concluded, failed, inconclusive
from scenarios.game.objects import BODIES, DUAL_WIELD, KEYBLADES, ROXAS, SORA, Body
from scenarios.game.places import AXEL_II
from scenarios.game.switches import PROFILE


def births_at_axel(game: Game, visit: Visit | None = None) -> list[Born]:
    log = between(game.log, visit.previous, visit.load.line) if visit else game.log
    return [born for born in read(log, Born) if born.site == AXEL_II.name]


def selected_body(game: Game) -> Body:
    """By the seat's profile. Without a journal, by the body that its own game built."""
    if game.evidence.steps:
        profile = game.evidence.seats[game.seat].env.get(PROFILE, hex(ROXAS.object_id))
        for body in (ROXAS, SORA):
            if profile.lower() in (hex(body.object_id), str(body.object_id)):
                return body
        raise Concluded(inconclusive(f"{PROFILE}={profile} is not Roxas or Sora", Cause.SETUP))
    if births := births_at_axel(game):
        return SORA if births[0].local_key == SORA.key else ROXAS
    raise Concluded(inconclusive(f"the {game.name}'s log does not show its body at Axel II"))


def encounter_body(game: Game) -> Body:
    return SORA if selected_body(game) is SORA else DUAL_WIELD


class Look(NamedTuple):
    """A seat's scene, and the bodies that it should hold: its own first."""

    game: Game
    moment: Moment
    due: Sequence[Body]

    @property
    def scene(self) -> Scene:
        return self.game.scene(self.moment)

    @property
    def where(self) -> str:
        return f'at "{self.moment.name}" the {self.game.name}\'s game'


def moments_in(
    game: Game, name: str | None, is_there: Callable[[Moment], bool], room: str
) -> list[Moment]:
    """The moments of that name, which must be in the room; or all that are. Never none."""
    moments = game.evidence.moments(name)
    there = [moment for moment in moments if is_there(moment)]
    if name and len(there) < len(moments):
        message = f'the {game.name} was not {room} at "{name}"'
        raise Concluded(inconclusive(message, Cause.SETUP, moments[0].end.t))
    if not there:
        raise Concluded(inconclusive(f"no `observe` step recorded the {game.name}'s actors {room}"))
    return there


def _listed(names: Counter[str]) -> str:
    return ", ".join(f"{count} {name}" for name, count in sorted(names.items())) or "none"


def _counted(look: Look, what: str, names: Iterable[str], due: Iterable[str]) -> Objections:
    among, expected = set(names), Counter(due)
    seen = Counter(actor["name"] for actor in look.scene.actors if actor["name"] in among)
    if seen != expected:
        message = f"{look.where} holds these {what}: {_listed(seen)}; expected {_listed(expected)}"
        yield failed(message, at=look.moment.end.t)


def holds_just_the_due_bodies(look: Look) -> Objections:
    """No player's body is missing, doubled or of the wrong kind."""
    return _counted(look, "bodies", (b.name for b in BODIES), (b.name for b in look.due))


def holds_just_their_keyblades(look: Look) -> Objections:
    """Two keyblades for each dual-wield body, one for Sora, and no stray one."""
    return _counted(look, "keyblades", KEYBLADES, (name for b in look.due for name in b.keyblades))


def plays_its_own_body(look: Look) -> Objections:
    """The seat's player, and party member 0, are the body that it should have."""
    scene, own = look.scene, look.due[0]
    name = scene.me["name"] if scene.me else "no listed actor"
    if (name, scene.member0) != (own.name, own.object_id):
        seen = f"{look.where} plays {name} with member 0 = {scene.member0}"
        yield failed(f"{seen}; expected {own.name} and {own.object_id}", at=look.moment.end.t)


CENSUS = (holds_just_the_due_bodies, holds_just_their_keyblades, plays_its_own_body)
