"""`fight-starts`: play is normal after the release."""

from collections.abc import Iterator
from typing import NamedTuple

from judge.checks.admission.lease import Lease, holds
from judge.checks.aids import on_team_zero, seconds_hittable
from judge.checks.coop.session import Member
from judge.checks.games import axel_hits, games
from judge.checks.overdue import DELIVERY_SECONDS, missing, was_watched
from judge.checks.rules import (
    Objections,
    asked,
    summary,
)
from judge.evidence.budgets import BOSS_HITS, is_spent
from judge.evidence.lines.admission import LeaseState, Released
from judge.evidence.model import Evidence
from judge.finding import Concluded, Finding, failed, inconclusive, passed
from scenarios.format.checks import FightStarts
from scenarios.game.memory import ADMISSION_HOLD_MASK

# Axel first hits a standing player within about 4 s.
IDLE_SECONDS = 30
LEFT_TO_A_PERSON = "the HUD and the battle music are left to a person"


class SeatInTheFight(NamedTuple):
    game: Member
    release: LeaseState


def _first_release(check: FightStarts, evidence: Evidence) -> Released:
    held = holds(check, evidence)
    for lease in held:
        if isinstance(lease.end, Released):
            return lease.end
    raise Concluded(inconclusive("the host's log has no release", at=held[-1].start))


def _fighters(check: FightStarts, evidence: Evidence) -> Iterator[SeatInTheFight]:
    release = _first_release(check, evidence)
    for game in games(evidence, check.seats):
        yield SeatInTheFight(Member(evidence, game.seat, hosts=game.is_host), release)


@asked(holds, FightStarts)
def nothing_stays_frozen(lease: Lease) -> Objections:
    """In the host's memory, the held groups are free soon after the release."""
    release = lease.first(Released)
    if not release or not was_watched(lease.evidence, release.line, DELIVERY_SECONDS):
        return
    held, released = lease.times
    changes = [s for s in lease.host.samples_of("mask") if s.t <= released + DELIVERY_SECONDS]
    masks = [change for change in changes if change.t > held] or changes[-1:]
    if masks and all(mask.value & ADMISSION_HOLD_MASK for mask in masks):
        message = f"the host was still frozen {DELIVERY_SECONDS} s after the release"
        yield failed(message, at=release.line)


@asked(_fighters, FightStarts)
def axel_lands_a_hit(fighter: SeatInTheFight) -> Objections:
    """Each game logs a hit of Axel's after the release, before it leaves the room."""
    game, release = fighter
    start = release if game.is_host else game.arrivals.get(release.epoch)
    if not start:
        yield inconclusive(f"the {game.name}'s log does not show it arriving", at=release.line)
        return
    evidence, fight = game.evidence, game.room_around(start.line).after(start.line.number)
    released = evidence.time_of(release.line)
    own = game.own_body_at(start.line)
    exposed = None if released is None else seconds_hittable(game, own, released, evidence.now.t)
    if released is not None and released < evidence.now.t and not exposed:
        yield on_team_zero(game, released)
    elif axel_hits(fight):
        return
    elif is_spent(fight, BOSS_HITS):
        yield inconclusive(f"the {game.name}'s budget of boss [hit] lines is spent", at=start.line)
    else:
        ticks = [sample.tick_ms for sample in game.samples(release.epoch) if sample.tick_ms]
        played = (ticks[-1] - ticks[0]) / 1000 if ticks else 0
        overdue = min(played, played if exposed is None else exposed) >= IDLE_SECONDS
        message = f"Axel built no hit in the {game.name}'s game in {played:.0f} s of play"
        yield missing(message, overdue=overdue, at=start.line)


@summary(FightStarts)
def _(check: FightStarts, evidence: Evidence) -> Finding:
    """Live check 3. The HUD and the battle music are left to a person. A hit on either body counts.

    A game fails after 30 s of free play with no hit. Before that it is inconclusive, as it is with
    no release, or if the seat was on team 0 throughout (setup).
    """
    release = _first_release(check, evidence)
    return passed(f"Axel hit in each game after the release; {LEFT_TO_A_PERSON}", release.line)
