"""`fight-starts`: play is normal after the release."""

from typing import NamedTuple

from judge.checks.admission.lease import Lease, leases
from judge.checks.admission.promises import frees_exactly_its_own_groups
from judge.checks.aids import on_team_zero, samples_of, seconds_hittable
from judge.checks.binding import decide
from judge.checks.coop.session import Member
from judge.checks.games import HOST, axel_hits, games
from judge.checks.overdue import DELIVERY_SECONDS, missing, was_watched
from judge.checks.rules import Objections, Rulebook, conclude
from judge.evidence.budgets import BOSS_HITS, is_spent
from judge.evidence.lines.admission import LeaseState, Released
from judge.evidence.model import Evidence
from judge.finding import Finding, failed, inconclusive, passed
from scenarios.format.checks import FightStarts
from scenarios.game.memory import ADMISSION_HOLD_MASK

# Axel first hits a standing player within about 4 s.
IDLE_SECONDS = 30
LEFT_TO_A_PERSON = "the HUD and the battle music are left to a person"


class Fighter(NamedTuple):
    game: Member
    release: LeaseState


def nothing_stays_frozen(lease: Lease) -> Objections:
    """In the host's memory, the held groups are free soon after the release."""
    if not lease.end or not was_watched(lease.evidence, lease.end.line, DELIVERY_SECONDS):
        return
    held, released = lease.times
    changes = [s for s in samples_of(lease.host, "mask") if s.t <= released + DELIVERY_SECONDS]
    masks = [change for change in changes if change.t > held] or changes[-1:]
    if masks and all(mask.value & ADMISSION_HOLD_MASK for mask in masks):
        message = f"the host was still frozen {DELIVERY_SECONDS} s after the release"
        yield failed(message, at=lease.end.line)


def axel_lands_a_hit(fighter: Fighter) -> Objections:
    """Each game logs a hit of Axel's after the release, before it leaves the room."""
    game, release = fighter
    start = release if game.seat == HOST else game.arrivals.get(release.epoch)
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


LEASE_RULES = Rulebook(FightStarts, frees_exactly_its_own_groups, nothing_stays_frozen)
SEAT_RULES = Rulebook(FightStarts, axel_lands_a_hit)


@decide.register
def _(check: FightStarts, evidence: Evidence) -> Finding:
    held = leases(evidence)
    released = [lease for lease in held if isinstance(lease.end, Released)]
    if not released or not (release := released[0].end):
        return inconclusive("the host's log has no release", at=held[-1].start)
    seats = [game.seat for game in games(evidence, check.seats)]
    fighters = [Fighter(Member(evidence, seat, hosts=seat == HOST), release) for seat in seats]
    fine = passed(f"Axel hit in each game after the release; {LEFT_TO_A_PERSON}", release.line)
    return conclude(LEASE_RULES.apply(*released) + SEAT_RULES.apply(*fighters), fine)
