"""What `protect` and `hp_assist` keep a run from showing."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from math import inf

from judge.checks.games import RecordedGame
from judge.checks.rules import Objections
from judge.evidence.records import Call
from judge.finding import Cause, Finding, inconclusive
from scenarios.game.memory import ActorAt
from scenarios.game.objects import Team

Switches = list[tuple[float, bool]]


def flag_value(call: Call, flag: str) -> int | None:
    try:
        return int(call.args[call.args.index(flag) + 1], 0)
    except ValueError, IndexError:
        return None


def _switches(game: RecordedGame, name: str) -> Switches:
    return [(a.t, a.on) for a in game.evidence.aids if a.seat == game.seat and a.name == name]


def _team_writes(game: RecordedGame, own: int | None) -> Iterator[tuple[float, bool]]:
    """When the team became 0 or stopped being 0, for a run that did not sample it."""
    yield from ((t, True) for t, on in _switches(game, "protect") if not on)
    for call in game.calls("poke"):
        if own and flag_value(call, "--addr") == own + ActorAt.TEAM.offset and call.reply.get("ok"):
            yield call.t, flag_value(call, "--value") == Team.UNHITTABLE
    if game.evidence.marks:
        loaded = (game.evidence.time_of(load.line) for load in game.loads)
        yield from ((t, False) for t in loaded if t is not None)


def _spells(switches: Iterable[tuple[float, bool]]) -> list[tuple[float, float]]:
    ordered = [*sorted(switches, key=lambda switch: switch[0]), (inf, False)]
    return [(start, end) for (start, on), (end, _) in pairwise(ordered) if on]


def _unhittable_spells(game: RecordedGame, own: int | None) -> list[tuple[float, float]]:
    sampled = [(s.t, s.value == Team.UNHITTABLE) for s in game.samples_of("team")]
    return sorted(_spells(_switches(game, "protect")) + _spells(sampled or _team_writes(game, own)))


def team_restored_at(game: RecordedGame, own: int | None, off: float) -> float:
    """When a seat whose `protect` ended at `off` left team 0; infinite if it never did."""
    for first, last in _unhittable_spells(game, own):
        if first <= off < last:
            off = last
    return off


def _overlaps(spells: Iterable[tuple[float, float]], start: float, end: float) -> bool:
    return any(first <= end and start < last for first, last in spells)


def seconds_hittable(game: RecordedGame, own: int | None, start: float, end: float) -> float:
    seconds = 0.0
    for first, last in _unhittable_spells(game, own):
        seconds += max(min(first, end) - start, 0)
        start = max(start, last)
    return seconds + max(end - start, 0)


def on_team_zero(game: RecordedGame, when: float | None, end: float = inf) -> Finding:
    wakings = (a.t for a in game.evidence.aids if a.seat == game.seat and a.resting and not a.on)
    if when is not None and any(when < t <= end for t in wakings):
        why = (
            "seats are protected between commands, so play `--from` the step that reads the "
            "first value or opens the window"
        )
    else:
        why = "switching `protect` off does not restore the team"
    message = f"the {game.name} was on team 0, where nothing can hit it; {why}"
    return inconclusive(message, Cause.SETUP, when)


def unprotected(game: RecordedGame, own: int | None, start: float, end: float) -> Objections:
    if _overlaps(_unhittable_spells(game, own), start, end):
        yield on_team_zero(game, start, end)


def unassisted(game: RecordedGame, start: float, end: float) -> Objections:
    if _overlaps(_spells(_switches(game, "hp_assist")), start, end):
        yield inconclusive(f"`hp_assist` was refilling the {game.name}'s HP", Cause.SETUP, start)
