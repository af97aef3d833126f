"""Functions over a recording of where the bodies stood."""

import math
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby, pairwise
from typing import Any, NamedTuple

from judge.evidence.model import Evidence, seat_name
from judge.finding import Concluded, inconclusive
from judge.functions.sources import Sources, answer
from scenarios.expressions.errors import ExpressionError, Read
from scenarios.expressions.functions import JitterStats, PuppetError, RecordingHeads, RecordingRows

TRACK_END = "track"
FEWEST_SAMPLES = 10
SHORTEST_MOVE = 1  # a body that stands still drifts by less between two looks
POP_EXCESS = 30
RECENT_SECONDS = 1.0
# Two seats are not read at the same instant, so a puppet can be seen just ahead of its owner.
READ_SKEW_SECONDS = 0.05

Point = Sequence[float]


class Fix(NamedTuple):
    """One look at one seat. Each body is [address, name, object type, x, y, z]."""

    t: float
    seat: int
    room: list[int]
    own: str
    head: str | None
    bodies: list[list[Any]]

    @property
    def own_position(self) -> Point | None:
        return next((at for address, _, _, *at in self.bodies if address == self.own), None)

    @property
    def puppets(self) -> dict[str, Point]:
        others = (body for body in self.bodies if body[0] != self.own)
        return {f"{name}@{address}": at for address, name, _, *at in others}

    @property
    def rows(self) -> list[tuple[Any, ...]]:
        room = "{:02X}/{:02X}".format(*self.room)
        return [(self.t, self.seat, room, self.head, *body) for body in self.bodies]


def track_name(recording: Any) -> str:
    if not (isinstance(recording, Mapping) and "recording" in recording):
        raise ExpressionError(f"{recording!r:.60} is not a recording; pass saved[NAME] of `record`")
    return f"{TRACK_END} {recording['recording']}"


def fixes_of(evidence: Evidence, track: str) -> list[Fix]:
    return [Fix(s.t, s.seat, **s.value) for s in evidence.samples if s.what == track]


def _fixes_so_far(recording: Any, sources: Sources) -> list[Fix]:
    read = Read(TRACK_END, detail=track_name(recording))
    fixes = fixes_of(sources.evidence, read.detail)
    if sources.moment and read not in sources.reads:
        return [fix for fix in fixes if fix.t <= sources.moment.t]
    return fixes[: sources.read(read)[0]]


@answer.register
def _rows(call: RecordingRows, sources: Sources) -> list[tuple[Any, ...]]:
    return [row for fix in _fixes_so_far(call.rec, sources) for row in fix.rows]


@answer.register
def _heads(call: RecordingHeads, sources: Sources) -> dict[int, str]:
    return {fix.seat: fix.head for fix in _fixes_so_far(call.rec, sources) if fix.head}


def _fixes(call: PuppetError | JitterStats, sources: Sources) -> tuple[list[Fix], list[Fix]]:
    """The looks at the owner and at the viewer, as far as the recording had got."""
    if sources.seat(call.owner) == sources.seat(call.viewer):
        raise ExpressionError(f"{call.called} needs two different seats")
    fixes = _fixes_so_far(call.rec, sources)
    owner, viewer = ([f for f in fixes if f.seat == seat] for seat in (call.owner, call.viewer))
    return owner, viewer


class _Stride(NamedTuple):
    """The owner's move between two looks in one room."""

    began: float
    ended: float
    room: list[int]
    start: Point
    end: Point

    @property
    def length(self) -> float:
        return math.dist(self.start, self.end)

    def nearest(self, point: Point) -> tuple[float, float]:
        """How near it came to a point, and when."""
        axes = list(zip(self.start, self.end, point, strict=True))
        along = sum((b - a) * (p - a) for a, b, p in axes)
        share = min(max(along / self.length**2, 0), 1) if self.length else 1
        spot = [a + share * (b - a) for a, b, _ in axes]
        return math.dist(spot, point), self.began + share * (self.ended - self.began)


class _Path:
    def __init__(self, fixes: Sequence[Fix]) -> None:
        self.strides = [
            _Stride(a.t, b.t, a.room, start, end)
            for a, b in pairwise(fixes)
            if a.room == b.room and (start := a.own_position) and (end := b.own_position)
        ]

    def before(self, fix: Fix, seconds: float) -> list[_Stride]:
        """Its strides in the room of a viewer's fix, over the seconds that lead up to it."""
        first = bisect_left(self.strides, fix.t - seconds, key=lambda stride: stride.ended)
        last = bisect_right(self.strides, fix.t + READ_SKEW_SECONDS, key=lambda s: s.began)
        return [stride for stride in self.strides[first:last] if stride.room == fix.room]


@answer.register
def _puppet_error(call: PuppetError, sources: Sources) -> dict[str, Any]:
    from statistics import fmean, median  # slow to load, and few runs come here

    owner, viewer = _fixes(call, sources)
    path = _Path(owner)
    if len(path.strides) < FEWEST_SAMPLES:
        return {"ok": False, "why": f"under {FEWEST_SAMPLES} samples of the owner"}
    travel = {"ownerTravel": round(sum(stride.length for stride in path.strides), 1)}
    errors: defaultdict[str, list[float]] = defaultdict(list)
    lags: defaultdict[str, list[float]] = defaultdict(list)
    longest_move = 0.0
    for fix in viewer:
        if recent := path.before(fix, call.window):
            longest_move = max(longest_move, *(stride.length for stride in recent))
            for actor, position in fix.puppets.items():
                error, when = min(stride.nearest(position) for stride in recent)
                errors[actor].append(error)
                if all(stride.length for stride in recent):  # standing still shows no lag
                    lags[actor].append(max(fix.t - when, 0))
    candidates = [actor for actor in errors if len(errors[actor]) >= FEWEST_SAMPLES]
    if not candidates:
        why = f"under {FEWEST_SAMPLES} samples of any puppet in the owner's room"
        return {"ok": False, "why": why} | travel
    if longest_move < SHORTEST_MOVE:
        still = f"the recording has no movement of the {seat_name(call.owner)} in a shared room"
        raise Concluded(inconclusive(f"{still}, so a frozen puppet would have no error either"))
    best = min(candidates, key=lambda actor: fmean(errors[actor]))
    ranked = sorted(errors[best])
    return travel | {
        "ok": True,
        "actor": best,
        "n": len(ranked),
        "mean": round(fmean(ranked), 1),
        "p95": round(ranked[math.ceil(0.95 * len(ranked)) - 1], 1),
        "max": round(ranked[-1], 1),
        "lagMs": round(1000 * median(lags[best] or [0])),
    }


def _puppet_steps(
    call: JitterStats, path: _Path, viewer: Sequence[Fix]
) -> Iterator[tuple[float, float]]:
    """For each move of the puppet: its seconds, and how far it outran the owner's longest."""

    def shared_room(fix: Fix) -> list[int] | None:
        return fix.room if fix.bodies and path.before(fix, 0) else None

    for room, group in groupby(viewer, shared_room):
        together = list(group) if room else []
        settled = (fix for fix in together if fix.t - together[0].t >= call.settle)
        for before, after in pairwise(settled):
            longest = max(stride.length for stride in path.before(after, RECENT_SECONDS))
            for actor in before.puppets.keys() & after.puppets.keys():
                if call.actor in (actor, actor.partition("@")[0]):
                    move = math.dist(before.puppets[actor], after.puppets[actor])
                    yield after.t - before.t, move - longest


@answer.register
def _jitter_stats(call: JitterStats, sources: Sources) -> dict[str, Any]:
    owner, viewer = _fixes(call, sources)
    if not (steps := list(_puppet_steps(call, _Path(owner), viewer))):
        raise Concluded(
            inconclusive(
                f"the recording has no move of {call.actor} on the {seat_name(call.viewer)} "
                f"while the {seat_name(call.owner)} was in its room"
            )
        )
    return {
        "steps": len(steps),
        "sameRoomMinutes": round(sum(seconds for seconds, _ in steps) / 60, 3),
        "pops": sum(excess > POP_EXCESS for _, excess in steps),
        "worstExcess": round(max(0, *(excess for _, excess in steps)), 1),
    }
