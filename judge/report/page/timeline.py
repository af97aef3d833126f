"""What happened when: steps, holds, windows, and each seat's clips, HP, hits and downs."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from judge.checks.admission.lease import find_leases
from judge.checks.aids import team_restored_at
from judge.checks.games import RecordedGame
from judge.evidence.budgets import DOWNS, HP_LOSSES, is_spent
from judge.evidence.lines.grammar import read
from judge.evidence.lines.hits import DealtHit, HpLoss
from judge.evidence.log import Line
from judge.evidence.model import Evidence, seat_name
from judge.evidence.records import Aid
from judge.finding import Concluded
from judge.report.console import shorten
from judge.report.page import DAMAGED
from judge.report.summary import step_subject
from judge.verdict import Verdict
from scenarios.game.log_marks import DOWN, LOAD_COMPLETE, REVIVED, SAT_OUT, STOOD_UP
from scenarios.game.objects import ObjectType

LONGEST_LABEL = 120
SAMPLE_LAG_SECONDS = 0.2

Series = list[tuple[float, int | None]]  # samples, with their times


class Mark(NamedTuple):
    kind: str
    start: float
    end: float
    label: str
    line: Line | None = None


class SeatLane(NamedTuple):
    clips: list[Mark]
    events: list[Mark]
    hp: Series
    most_hp: int
    hp_path: str  # SVG, with seconds across and HP up


class Timeline(NamedTuple):
    seconds: float  # 0 for a run with no clock
    steps: list[Mark]
    holds: list[Mark]
    windows: list[Mark]
    seats: list[SeatLane]
    unread: list[str]  # what could not be drawn


def draw_timeline(verdict: Verdict) -> Timeline:
    evidence, unread = verdict.evidence, []
    if not evidence.now.t > 0:
        return Timeline(0, [], [], [], [], [])

    def marks(subject: str, find: Callable[[Evidence], Iterator[Mark]]) -> list[Mark]:
        try:
            return list(find(evidence))
        except Concluded as conclusion:
            unread.append(f"{subject}: {conclusion.finding.message}")
        except DAMAGED:
            unread.append(f"{subject}: the journal's record is damaged")
        return []

    seats = []
    for seat in range(len(evidence.seats)):
        events = list(_aids(evidence, seat))
        events += marks(f"the {seat_name(seat)}'s downs", partial(_downs, seat=seat))
        events += marks(f"the {seat_name(seat)}'s hits", partial(_hits, seat=seat))
        with suppress(Concluded):
            if is_spent(evidence.game_log(seat), DOWNS):
                unread.append(f"the {seat_name(seat)}'s later downs: the mod logs {DOWNS.limit}")
        hp = _sampled(evidence, seat, "hp")
        most = max((value or 0 for _, value in hp), default=0)
        seats.append(SeatLane(list(_clips(evidence, seat)), events, hp, most, _path(hp, evidence)))
    holds = marks("holds", _holds) if seats else []
    windows = marks("windows", _windows)
    return Timeline(evidence.now.t, list(_steps(verdict)), holds, windows, seats, unread)


def _steps(verdict: Verdict) -> Iterator[Mark]:
    for step in verdict.steps:
        label = f"step {step.number}: {step.step.called or step.step.do} {step_subject(step.step)}"
        kind = "step" if step.finding.holds else f"step problem {step.finding.status}"
        end = step.record.end or verdict.evidence.now
        yield Mark(kind, step.record.start.t, end.t, shorten(label, LONGEST_LABEL))


def _seen(evidence: Evidence, line: Line | None) -> float:
    """When the runner first saw a line, or the run's end if it never did."""
    t = evidence.time_of(line) if line else None
    return evidence.now.t if t is None else t


def _holds(evidence: Evidence) -> Iterator[Mark]:
    for lease in find_leases(evidence):
        end = lease.end
        outcome = f"{end.outcome} after {end.elapsed_ms} ms" if end else "its end is not logged"
        last = end.line if end else lease.successor.start if lease.successor else None
        span = _seen(evidence, lease.start), _seen(evidence, last)
        yield Mark("hold", *span, f"hold {lease.incarnation}: {outcome}", lease.start)


def _windows(evidence: Evidence) -> Iterator[Mark]:
    for window in evidence.windows():
        yield Mark("window", window.opened.start.t, window.closed.end.t, f"window {window.name}")


def _clips(evidence: Evidence, seat: int) -> Iterator[Mark]:
    for clip in evidence.clips.values():
        if clip.seat == seat and clip.start is not None and not clip.error:
            yield Mark("clip", clip.start, clip.start + clip.seconds, clip.file)


def _aids(evidence: Evidence, seat: int) -> Iterator[Mark]:
    since: dict[str, float] = {}
    ended: dict[str, float] = {}
    for aid in evidence.aids:
        if aid.seat != seat or aid.t < ended.get(aid.name, 0):
            continue
        if aid.on:
            since.setdefault(aid.name, aid.t)
        elif aid.name in since:
            end = ended[aid.name] = _wore_off(evidence, aid)
            yield Mark("aid", since.pop(aid.name), min(end, evidence.now.t), aid.name)
    yield from (Mark("aid", t, evidence.now.t, name) for name, t in since.items())


def _wore_off(evidence: Evidence, off: Aid) -> float:
    """When a seat could be hit again, which is not when `protect` was switched off."""
    if off.name != "protect":
        return off.t
    own = _value_at(_sampled(evidence, off.seat, "own"), off.t)
    with suppress(Concluded, *DAMAGED):
        return team_restored_at(RecordedGame(evidence, off.seat), own, off.t)
    return evidence.now.t


def _downs(evidence: Evidence, seat: int) -> Iterator[Mark]:
    log = evidence.game_log(seat)
    for down in (*log.find(DOWN), *log.find(SAT_OUT)):
        later = log.after(down.number)
        ends = [
            line
            for text in (REVIVED, STOOD_UP, LOAD_COMPLETE)
            if (line := next(later.find(text), None))
        ]
        end = min(ends, key=lambda line: line.number, default=None)
        span = _seen(evidence, down), _seen(evidence, end)
        yield Mark("down", *span, f"{seat_name(seat)} down", down)


def _hits(evidence: Evidence, seat: int) -> Iterator[Mark]:
    log, bodies = evidence.game_log(seat), _sampled(evidence, seat, "own")
    losses = read(log, HpLoss)
    for loss in losses:
        t = _seen(evidence, loss.line)
        own = _value_at(bodies, t)
        if loss.type != ObjectType.PLAYER:
            kind, victim = "hit other", "a non-player"
        elif own is None:
            kind, victim = "hit", "a player or clone"
        elif loss.actor == own:
            kind, victim = "hit", f"the {seat_name(seat)}"
        else:
            kind, victim = "hit other", "a clone"
        yield Mark(kind, t, t, f"hit on {victim}: {loss.delta:+} HP, to {loss.hp}", loss.line)
    if losses and is_spent(log, HP_LOSSES):
        yield from _unlogged_hits(evidence, seat, losses[-1])


def _unlogged_hits(evidence: Evidence, seat: int, last: HpLoss) -> Iterator[Mark]:
    """Hits after the mod stopped logging HP losses, from the samples and kh2ctl's lines."""
    since = _seen(evidence, last.line) + SAMPLE_LAG_SECONDS
    for (_, before), (t, after) in pairwise(_sampled(evidence, seat, "hp")):
        if t > since and before is not None and after is not None and after < before:
            yield Mark("hit", t, t, f"the {seat_name(seat)}'s HP fell from {before} to {after}")
    for hit in read(evidence.game_log(seat).after(last.line.number), DealtHit):
        t = _seen(evidence, hit.line)
        yield Mark("hit other", t, t, f"kh2ctl hit: {hit.before} HP, to {hit.hp}", hit.line)


def _sampled(evidence: Evidence, seat: int, what: str) -> Series:
    samples = (s for s in evidence.samples if s.seat == seat and s.what == what)
    return [(s.t, s.value if isinstance(s.value, int) else None) for s in samples]


def _value_at(series: Series, t: float) -> int | None:
    return next((value for when, value in reversed(series) if when <= t), None)


def _path(hp: Series, evidence: Evidence) -> str:
    """The SVG path of a seat's HP, with a gap wherever it could not be read."""
    parts, drawing = [], False
    for (start, value), (end, _) in pairwise([*hp, (evidence.now.t, None)]):
        if value is not None:
            parts.append(f"{'L' if drawing else 'M'}{start:.2f} {-value}H{end:.2f}")
        drawing = value is not None
    return "".join(parts)
