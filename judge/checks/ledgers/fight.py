"""One life of a boss, as the two logs tell it: the subject of `hp-ledger`."""

from collections.abc import Iterator, Sequence
from operator import attrgetter
from typing import NamedTuple, Protocol

from judge.checks.ledgers.stretch import (
    FRIEND,
    HOST,
    SIDES,
    Pair,
    Stretch,
    boss_hits,
    host_and_friend,
    window_stretch,
)
from judge.checks.rules import each
from judge.evidence.lines.bosses import ClaimApplied, ClaimSent, CopyBound, EnemyScaled, TakeOver
from judge.evidence.lines.consulted import cached_reading
from judge.evidence.lines.grammar import between, read
from judge.evidence.lines.samples import (
    EnemySample,
    distinct_samples,
    last_sample,
    samples_of_object,
)
from judge.evidence.lines.traces import OTHER_PLAYERS, BrokenTrace, HitTrace, traces_in
from judge.evidence.log import Line, Log, Position
from judge.evidence.model import Evidence
from judge.finding import Concluded, Finding, inconclusive
from scenarios.format.checks import HpLedger
from scenarios.format.steps.ledgers import PhaseDemands

NEEDS_TRACES = "both games need KH2COOP_TRACE_HITS=1"
# What the host's rejection of a claim repeats of it, and what its application does.
CLAIM_FIELDS = ("connection", "seq", "epoch", "net_id", "object_id", "damage")
claim_key = attrgetter(*CLAIM_FIELDS, "attack_id")


class HasObjectId(Protocol):
    @property
    def object_id(self) -> int: ...


class BossLoss(NamedTuple):
    """HP that the boss lost in the host's game, to a hit of the host's or a friend's claim."""

    side: int
    seq: int
    before: int
    after: int
    line: Line
    dealt: Line | None  # in the log of the seat that dealt it

    def __str__(self) -> str:
        hit = "the friend's claim" if self.side else "the host's hit"
        return f"{hit} {self.seq} ({self.before} -> {self.after})"


class BossFight:
    """`logs` holds the `window`, and the samples before and after it."""

    def __init__(
        self,
        games: Pair,
        object_id: int,
        window: Stretch,
        phases: Sequence[tuple[Stretch, PhaseDemands]] = (),
        logs: Stretch | None = None,
    ) -> None:
        self.games, self.object_id, self.window = games, object_id, window
        self.host, self.friend = games
        self.phases = phases or [(window, PhaseDemands(host=True, friend=True))]
        self.logs = logs or Stretch("", self.host.log, self.friend.log)

    def before_window(self, side: int) -> Log:
        return self.logs.of(side).until(Position(self.window.of(side).start))

    def _last_after_window(self, side: int) -> EnemySample:
        window = self.window.of(side)
        later = self.logs.of(side).after(max(window.start, window.end.lines))
        if sample := last_sample(later, self.object_id):
            return sample
        whose = f"the {self.games[side].name}'s log"
        message = f"{whose} has no sample of object {self.object_id} after the window"
        raise Concluded(inconclusive(f"{message}; wait a few seconds before the ledger"))

    @cached_reading
    def settled(self) -> EnemySample:
        """The host's last sample."""
        return self._last_after_window(HOST)

    @cached_reading
    def friend_settled(self) -> EnemySample:
        return self._last_after_window(FRIEND)

    @cached_reading
    def start(self) -> EnemySample:
        """The host's last sample before the window, or else the boss as it was scaled."""
        earlier, settled = self.before_window(HOST), self.settled
        if sample := last_sample(earlier, self.object_id):
            return sample
        for scaled in reversed(read(earlier, EnemyScaled)):
            if (scaled.object_id, scaled.actor) == (self.object_id, settled.actor):
                return settled._replace(line=scaled.line, hp=scaled.new_hp)
        message = f"the host's log has no sample of object {self.object_id} before the window"
        raise Concluded(inconclusive(message))

    @cached_reading
    def samples(self) -> list[EnemySample]:
        """The host's, from the start to the settled one. Of equal ones, only the first."""
        inside = between(self.logs.host, self.start.line, self.settled.line)
        return [self.start, *distinct_samples(inside, self.object_id), self.settled]

    @cached_reading
    def copy(self) -> CopyBound:
        """The friend's binding of its copy."""
        bindings = self.about_boss(read(self.before_window(FRIEND), CopyBound))
        if not bindings or bindings[-1].epoch < self.start.epoch:
            raise Concluded(inconclusive("the friend had not bound its boss before the window"))
        return bindings[-1]

    def about_boss[T: HasObjectId](self, records: Sequence[T]) -> list[T]:
        return [record for record in records if record.object_id == self.object_id]

    def judged(self, side: int) -> Log:
        """The lines whose hits count. The host's begin at its start sample, before the window."""
        first = self.window.friend.start if side else self.start.line.number
        return self.logs.of(side).after(first)

    def hits_on_boss(self, log: Log) -> list[HitTrace]:
        return [hit for hit in traces_in(log, HitTrace) if hit.victim.object_id == self.object_id]

    def hits_on_clone(self, log: Log) -> list[HitTrace]:
        traces = (hit for hit in traces_in(log, HitTrace) if hit.victim.kind in OTHER_PLAYERS)
        return [hit for hit in traces if hit.attacker.object_id == self.object_id]

    def hits_on_player(self, stretch: Stretch, side: int) -> list[HitTrace]:
        boss = self.start.epoch, self.copy.actor if side else self.start.actor
        hits = boss_hits(stretch.of(side), self.object_id)
        return [hit for hit in hits if (hit.epoch, hit.attacker.actor) == boss]

    def broken_traces(self, side: int) -> list[BrokenTrace]:
        """A trace after the last sample may only be unfinished."""
        last = self.friend_settled if side else self.settled
        broken = traces_in(between(self.judged(side), None, last.line), BrokenTrace)
        return [trace for trace in broken if trace.may_involve(self.object_id)]

    @cached_reading
    def claims_sent(self) -> list[ClaimSent]:
        return self.about_boss(read(self.logs.friend, ClaimSent))

    @cached_reading
    def claims_applied(self) -> list[ClaimApplied]:
        return self.about_boss(read(self.logs.host, ClaimApplied))

    @cached_reading
    def losses(self) -> list[BossLoss]:
        """All of this life, by falling HP."""
        sent = {claim_key(claim): claim.line for claim in self.claims_sent}
        losses = [
            BossLoss(HOST, hit.seq, hit.before, hit.after, hit.line, hit.line)
            for hit in self.hits_on_boss(self.logs.host)
            if hit.epoch == self.start.epoch
        ]
        losses += [
            BossLoss(FRIEND, c.seq, c.before_hp, c.after_hp, c.line, sent.get(claim_key(c)))
            for c in self.claims_applied
            if c.epoch == self.start.epoch and c.shows_its_effect
        ]
        return sorted((it for it in losses if it.after < it.before), key=lambda it: -it.before)

    @cached_reading
    def chain(self) -> list[BossLoss]:
        """The losses between the start sample and the settled one.

        A trace is written a little after its hit, so near either sample the HP decides.
        """
        start, settled = self.start, self.settled
        second = next(samples_of_object(self.judged(HOST), self.object_id)).line.number
        return [
            loss
            for loss in self.losses
            if loss.line.number > start.line.number
            and (loss.after < start.hp or loss.line.number > second)
            and (loss.before > settled.hp or loss.line.number < settled.line.number)
        ]

    def losses_in(self, stretch: Stretch, side: int) -> list[BossLoss]:
        """A claim belongs to the stretch in which it was sent."""
        return [it for it in self.chain if it.side == side and it.dealt and stretch.holds(it.dealt)]


def _whole_life(games: Pair, hit: HitTrace, object_id: int) -> BossFight:
    """From the first sample, and the friend's take-over, to the last sample in that room."""
    host, friend = games
    bound = (it for it in read(friend.log, CopyBound) if it.epoch == hit.epoch)
    binding = next((it for it in bound if it.object_id == object_id), None)
    if binding is None:
        message = f"the friend never bound its copy of object {object_id} in epoch {hit.epoch}"
        raise Concluded(inconclusive(message, at=hit.line))
    logs = Stretch("", host.room_around(hit.line), friend.room_around(binding.line))
    samples = samples_of_object(logs.host, object_id)
    take_overs = (it for it in read(logs.friend, TakeOver) if it.object_id == object_id)
    starts = next(samples, hit).line, next(take_overs, binding).line
    ends = (last_sample(logs.of(side), object_id) for side in SIDES)
    inside = (between(logs.of(s), starts[s], end and end.line) for s, end in enumerate(ends))
    return BossFight(games, object_id, Stretch("the fight", *inside), logs=logs)


def boss_fights(check: HpLedger, evidence: Evidence) -> Iterator[BossFight | Finding]:
    """Each boss that hit or was hit in the host's game: in the window, or else in each room."""
    games = host_and_friend(evidence)
    window = window_stretch(games, check.window) if check.window else None
    lives = {
        (party.object_id, 0 if window else hit.epoch): hit
        for hit in traces_in(window.host if window else games[HOST].log, HitTrace)
        for party in (hit.attacker, hit.victim)
        if party.object_id == check.object_id or (check.object_id is None and party.is_boss)
    }
    if not lives:
        yield inconclusive(f"the host's log has no trace of a hit in a boss fight; {NEEDS_TRACES}")
    elif window:
        phases = [(window_stretch(games, phase.window), phase) for phase in check.phases]
        yield from (BossFight(games, object_id, window, phases) for object_id, _ in lives)
    else:
        yield from each(lives, lambda life: [_whole_life(games, lives[life], life[0])])
