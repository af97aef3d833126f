"""The `resync-evidence` check: whether the games really are as a resync's acks say."""

from collections.abc import Iterator
from typing import NamedTuple

from judge.checks.recovery.census import CensusReading, snapshots_of
from judge.checks.recovery.played import last_played
from judge.checks.recovery.resync import HOST, OrderedResync
from judge.checks.rules import Objections, asked, precondition, summary
from judge.evidence.model import Evidence, seat_name
from judge.finding import Cause, Finding, failed, inconclusive, passed
from judge.readiness.state_hashes import Round, Sample, assess_state_hashes
from scenarios.format.checks import ResyncEvidence
from scenarios.format.steps.recovery import ForcedResync, ForcedResyncEvidence, NativeEnemyCensus
from scenarios.format.steps.sync import StatehashCheck

SAMPLES = 2


class AfterResync(NamedTuple):
    resync: OrderedResync
    outsiders: list[int]
    rounds: list[Round]
    snapshots: list[list[CensusReading]]
    is_in_order: bool  # the resync, then the hashes, then the census

    @property
    def samples(self) -> list[tuple[int, Sample]]:
        return [(int(seat), sample) for each in self.rounds for seat, sample in each.items()]

    @property
    def readings(self) -> list[CensusReading]:
        return [reading for snapshot in self.snapshots for reading in snapshot]


def after_resync(check: ResyncEvidence, evidence: Evidence) -> Iterator[AfterResync]:
    _, step, _, evidence = last_played(evidence, ForcedResyncEvidence)
    resync = last_played(evidence, ForcedResync, name=step.from_)
    hashes = last_played(evidence, StatehashCheck, name=step.statehash)
    census = last_played(evidence, NativeEnemyCensus, name=step.census)
    _, compared = assess_state_hashes(
        hashes.step, hashes.evidence, hashes.record.start, hashes.observed
    )
    yield AfterResync(
        OrderedResync(resync),
        list(step.outsiders),
        compared["matchingSamples"],
        snapshots_of(census),
        resync.number < hashes.number < census.number,
    )


@precondition(after_resync, ResyncEvidence)
def everyone_was_sampled_twice(after: AfterResync) -> Objections:
    """After the resync come two hash samples, then two readings, of just the seats concerned.

    Those are the host, the targets and the outsiders. With outsiders the room must be empty.
    """
    seats = sorted([HOST, *after.resync.slots, *after.outsiders])
    taken = {
        "statehash_check": [sorted(map(int, each)) for each in after.rounds],
        "census": [sorted(reading.seat for reading in each) for each in after.snapshots],
    }
    for what in (what for what, sampled in taken.items() if sampled != [seats] * SAMPLES):
        message = f"the {what} needs {SAMPLES} samples of seats {seats}, and has {taken[what]}"
        yield inconclusive(message, Cause.SETUP)
    if not after.is_in_order:
        message = "the steps must come in this order: resync, statehash_check, census"
        yield inconclusive(message, Cause.SETUP)
    if after.outsiders and any(sample["count"] for _, sample in after.samples):
        yield inconclusive("with outsiders, the room must have no enemies", Cause.SETUP)


@precondition(after_resync, ResyncEvidence)
def samples_are_fresh(after: AfterResync) -> Objections:
    """A seat's samples are of two frames. Its readings meet two whole hashes that are no older."""
    for seat in {seat for seat, _ in after.samples}:
        frames = [sample["frame"] for its, sample in after.samples if its == seat]
        own = [r.state_hash for r in after.readings if r.seat == seat and r.is_comparable]
        later = {last.frame for last in own if last and last.frame >= max(frames)}
        if len(set(frames)) < SAMPLES or len(later) < SAMPLES:
            yield inconclusive(f"the {seat_name(seat)} was not sampled on enough new state hashes")


@asked(after_resync, ResyncEvidence)
def seats_stay_in_step(after: AfterResync) -> Objections:
    """All samples are in the plan's room, with the same hashes and rows, and distinct netIds."""
    plan, (_, model) = after.resync.first_plan, after.samples[0]
    for seat, sample in after.samples:
        name, net_ids = seat_name(seat), [row[0] for row in sample["liveRows"]]
        if (place := [sample["epoch"], *sample["location"]]) != (plan and plan.place):
            yield failed(f"the {name}'s epoch and room {place} are not the plan's", at=sample["t"])
        for key in ("enemies", "progress", "liveRows"):
            if sample[key] != model[key]:
                message = f"{key}: the {name} has {sample[key]}, and the first sample {model[key]}"
                yield failed(message, at=sample["t"])
        if sample["unmatched"] or len({n for n in net_ids if n > 0}) < len(net_ids):
            yield failed(f"the {name} has unmatched enemies: netIds {net_ids}", at=sample["t"])


@asked(after_resync, ResyncEvidence)
def acks_counted_the_enemies(after: AfterResync) -> Objections:
    """On frames after its ack, a target has the ack's `enemyCount`, and the ack has none dead."""
    acks = after.resync.converged(after.resync.last_phase)
    for seat, sample in after.samples:
        if (ack := acks.get(seat)) and (
            (ack.enemy_count, ack.dead_count) != (sample["count"], 0)
            or sample["frame"] <= ack.frame2
        ):
            yield failed(
                f"the {seat_name(seat)} acked {ack.enemy_count} enemies and {ack.dead_count} dead "
                f"on frame {ack.frame2}, and has {sample['count']} on frame {sample['frame']}",
                at=ack.line,
            )


@asked(after_resync, ResyncEvidence)
def games_hold_the_logged_enemies(after: AfterResync) -> Objections:
    """Each reading is in the plan's room, and has its logged living rows by address, id and HP."""
    plan = after.resync.first_plan
    for reading in after.readings:
        name, last = seat_name(reading.seat), reading.state_hash
        native = {(enemy["address"], enemy["objectId"], enemy["hp"]) for enemy in reading.enemies}
        logged = {(row.actor, row.object_id, row.hp) for row in reading.rows if row.hp > 0}
        if last and [last.epoch, *last.location] != (plan and plan.place):
            yield failed(f"the {name}'s census is not of the plan's room", at=last.line)
        for address, object_id, hp in sorted(native ^ logged):
            only = "game" if (address, object_id, hp) in native else "log"
            message = f"only the {name}'s {only} has object {object_id} at {address:X} with {hp} HP"
            yield failed(message, at=last and last.line)


@summary(ResyncEvidence)
def _(check: ResyncEvidence, evidence: Evidence) -> Finding:
    """These are also the rules of the `forced_resync_evidence` step, after those of `resync`."""
    return passed("the state hashes and the games' own lists bear the resync out")
