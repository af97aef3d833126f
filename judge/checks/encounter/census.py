"""Which bodies a seat selected, and which a scene holds."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from judge.checks.games import RecordedGame, Visit, games
from judge.checks.rules import (
    Objections,
    asked,
    each,
)
from judge.evidence.lines.bodies import Born, PrologueOff
from judge.evidence.lines.grammar import between, read
from judge.evidence.model import Evidence
from judge.evidence.scene import Moment, Scene
from judge.finding import Cause, Concluded, Finding, failed, inconclusive
from scenarios.format.checks import Bodies, EncounterExit
from scenarios.game.objects import BODIES, DUAL_WIELD, KEYBLADES, ROXAS, SORA, Body
from scenarios.game.places import AXEL_II, COMPUTER_ROOM
from scenarios.game.switches import PROFILE


def births_at_axel(game: RecordedGame, visit: Visit | None = None) -> list[Born]:
    log = between(game.log, visit.previous, visit.load.line) if visit else game.log
    return [born for born in read(log, Born) if born.site == AXEL_II.name]


def selected_body(game: RecordedGame) -> Body:
    """The body that a seat chose: by its profile, or else by what its own game built."""
    if game.evidence.steps:
        profile = game.switch(PROFILE) or hex(ROXAS.object_id)
        for body in (ROXAS, SORA):
            if profile.lower() in (hex(body.object_id), str(body.object_id)):
                return body
        raise Concluded(inconclusive(f"{PROFILE}={profile} is not Roxas or Sora", Cause.SETUP))
    if births := births_at_axel(game):
        return SORA if births[0].local_key == SORA.key else ROXAS
    raise Concluded(inconclusive(f"the {game.name}'s log does not show its body at Axel II"))


def encounter_body(game: RecordedGame) -> Body:
    return SORA if selected_body(game) is SORA else DUAL_WIELD


def other_bodies(game: RecordedGame) -> list[Body]:
    return [encounter_body(other) for other in games(game.evidence) if other.seat != game.seat]


def games_with_clones(check: Bodies, evidence: Evidence) -> Iterator[RecordedGame | Finding]:
    """The games in which the mod builds the prologue's bodies."""

    def with_clones(game: RecordedGame) -> Iterator[RecordedGame | Finding]:
        if off := read(game.log, PrologueOff):
            message = f"the {game.name} ran with `[prologue] off`"
            yield inconclusive(message, Cause.SETUP, off[0].line)
        elif len(evidence.seats) < 2:
            yield inconclusive("there is only one seat", Cause.SETUP)
        else:
            yield game

    return each(games(evidence, check.seats), with_clones)


def returns_from_axel(game: RecordedGame) -> list[tuple[Visit, Visit]]:
    """Each stay at Axel II that the Computer Room follows, with that stay."""
    fights = {visit.load.line: visit for visit in game.visits(AXEL_II.location)}
    returns = game.visits(COMPUTER_ROOM)
    return [(fights[back.previous], back) for back in returns if back.previous in fights]


class BodyCensus(NamedTuple):
    """A seat's scene, and the bodies that it should hold: its own first."""

    game: RecordedGame
    moment: Moment
    due: Sequence[Body]

    @property
    def scene(self) -> Scene:
        return self.game.scene(self.moment)

    @property
    def where(self) -> str:
        return f'at "{self.moment.name}" the {self.game.name}\'s game'


def _moments_in(
    game: RecordedGame, name: str | None, is_there: Callable[[Moment], bool], room: str
) -> list[Moment]:
    """The moments at which the seat was in the room, or just those of that name.

    Concludes inconclusive if there is none, or if the seat was elsewhere at a named one.
    """
    moments = game.evidence.moments(name)
    there = [moment for moment in moments if is_there(moment)]
    if name and len(there) < len(moments):
        message = f'the {game.name} was not {room} at "{name}"'
        raise Concluded(inconclusive(message, Cause.SETUP, moments[0].end.t))
    if not there:
        raise Concluded(inconclusive(f"no `observe` step recorded the {game.name}'s actors {room}"))
    return there


def _censuses_at_axel(game: RecordedGame, name: str | None) -> list[BodyCensus]:
    def is_at_axel(moment: Moment) -> bool:
        # The location changes when a load is requested; the bodies come later.
        seen = game.log_during(moment.start, moment.end).end.lines
        loads = [load for load in game.loads if load.line.number <= seen]
        left = max((load.line.number for load in loads), default=0)
        built = any(left < born.line.number <= seen for born in births_at_axel(game))
        loaded = built or (bool(loads) and loads[-1].location == AXEL_II.location)
        return loaded and game.scene(moment).location == AXEL_II.location

    moments = _moments_in(game, name, is_at_axel, "at Axel II")
    return [
        BodyCensus(game, moment, [encounter_body(game), *other_bodies(game)]) for moment in moments
    ]


def _censuses_after_continue(game: RecordedGame, name: str | None) -> list[BodyCensus]:
    def is_back(moment: Moment) -> bool:
        seen = game.log_during(moment.start, moment.end).end.lines
        loaded = any(back.load.line.number <= seen for _, back in returns_from_axel(game))
        return loaded and game.scene(moment).location == COMPUTER_ROOM

    moments = _moments_in(game, name, is_back, "in the Computer Room after Continue")
    return [BodyCensus(game, moment, [selected_body(game)]) for moment in moments]


def censuses(check: Bodies | EncounterExit, evidence: Evidence) -> Iterator[BodyCensus | Finding]:
    if isinstance(check, EncounterExit):
        chosen = games(evidence, check.seats)
        return each(chosen, lambda game: _censuses_after_continue(game, check.moment))
    chosen = [game for game in games_with_clones(check, evidence) if isinstance(game, RecordedGame)]
    return each(chosen, lambda game: _censuses_at_axel(game, check.moment))


def _listed(names: Counter[str]) -> str:
    return ", ".join(f"{count} {name}" for name, count in sorted(names.items())) or "none"


def _counted(census: BodyCensus, what: str, names: Iterable[str], due: Iterable[str]) -> Objections:
    among, expected = set(names), Counter(due)
    seen = Counter(actor["name"] for actor in census.scene.actors if actor["name"] in among)
    if seen != expected:
        message = (
            f"{census.where} holds these {what}: {_listed(seen)}; expected {_listed(expected)}"
        )
        yield failed(message, at=census.moment.end.t)


@asked(censuses, Bodies, EncounterExit)
def holds_just_the_due_bodies(census: BodyCensus) -> Objections:
    """No player's body is missing, doubled or of the wrong kind."""
    return _counted(census, "bodies", (b.name for b in BODIES), (b.name for b in census.due))


@asked(censuses, Bodies, EncounterExit)
def holds_just_their_keyblades(census: BodyCensus) -> Objections:
    """Two keyblades for each dual-wield body, one for Sora, and no stray one."""
    return _counted(
        census, "keyblades", KEYBLADES, (name for b in census.due for name in b.keyblades)
    )


@asked(censuses, Bodies, EncounterExit)
def plays_its_own_body(census: BodyCensus) -> Objections:
    """The seat's player, and party member 0, are the body that it should have."""
    scene, own = census.scene, census.due[0]
    name = scene.me["name"] if scene.me else "no listed actor"
    if (name, scene.member0) != (own.name, own.object_id):
        seen = f"{census.where} plays {name} with member 0 = {scene.member0}"
        yield failed(f"{seen}; expected {own.name} and {own.object_id}", at=census.moment.end.t)
