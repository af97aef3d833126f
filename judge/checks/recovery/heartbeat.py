"""The `heartbeat-recovery` check."""

from collections.abc import Callable, Iterator
from typing import Any

from judge.checks.overdue import missing
from judge.checks.recovery.played import last_played, runtime_log_name
from judge.checks.recovery.resync import name_of
from judge.checks.rules import Objections, asked, precondition, summary
from judge.evidence.lines import rejoining as lines
from judge.evidence.lines.grammar import read
from judge.evidence.lines.resync import CONVERGED, REASONS, RELOAD, ResyncAck, ResyncResult
from judge.evidence.log import Line, Log
from judge.evidence.model import Evidence
from judge.evidence.records import RELAY_LOG
from judge.finding import Cause, Finding, Spots, failed, inconclusive, passed
from scenarios.declaration import key_of
from scenarios.format.checks import HeartbeatRecovery
from scenarios.format.steps.recovery import PAUSE_NAME, FriendHeartbeatPause

HOST, FRIEND = 0, 1
LONGEST_PAUSE_MS = 4400
NOTICED_WITHIN_MS = 3000
RECOVERY_SECONDS = 90


def baseline_of(log: Log) -> tuple[lines.ControlArmed, lines.RuntimeIdentity] | None:
    """A friend runtime's lease and identity, if it is fit to be paused."""
    arms = read(log, lines.ControlArmed)
    pinned = [i for i in read(log, lines.RuntimeIdentity) if arms and i.is_pinned_to(arms[-1])]
    return (arms[-1], pinned[-1]) if pinned and not read(log, lines.ControlAborted) else None


def _only[T](found: list[T]) -> T | None:
    return found[0] if len(found) == 1 else None


class Rejoin:
    """What was logged from the pause on. Each link is looked for by the numbers of the last."""

    def __init__(self, evidence: Evidence) -> None:
        self.evidence, self.pause = evidence, last_played(evidence, FriendHeartbeatPause)
        self.timing = self.pause.record.stored[PAUSE_NAME]
        self.old = self.timing["baseline"]["arm"]
        self.identity = self.timing["baseline"]["identity"]
        self.peer = bytes.fromhex(self.identity["peerHex"]).decode(errors="replace")

    def _since(self, name: str) -> Log:
        return self.evidence.log(name).after(self.pause.record.start.logs[name].lines)

    def runtime[T](self, kind: type[T], seat: int = FRIEND) -> list[T]:
        return read(self._since(runtime_log_name(self.pause.evidence, seat)), kind)

    def game[T](self, kind: type[T]) -> list[T]:
        return read(self._since(self.evidence.game_log(FRIEND).name), kind)

    @property
    def relay_log(self) -> Log:
        return self._since(RELAY_LOG)

    @property
    def timeouts(self) -> list[Line]:
        found = self.relay_log.find(text := lines.PEER_TIMED_OUT + self.peer)
        return [line for line in found if line.text.partition(text)[2][:1] in " "]

    @property
    def aborts(self) -> list[lines.ControlAborted]:
        first, last = self.timing["suspendTickMs"], self.timing["resumeTickMs"] + NOTICED_WITHIN_MS
        expired = (a for a in self.runtime(lines.ControlAborted) if a.reason == lines.LEASE_EXPIRED)
        return [abort for abort in expired if first <= (abort.observation_ms or 0) <= last]

    @property
    def expiries(self) -> list[lines.ControlExpired]:
        wanted = int(self.old["self"]), 1, 1
        return [expiry for expiry in self.runtime(lines.ControlExpired) if expiry[1:] == wanted]

    @property
    def arms(self) -> list[lines.ControlArmed]:
        generation, host, own = (int(self.old[key]) for key in ("generation", "host", "self"))
        arms = self.runtime(lines.ControlArmed)
        return [a for a in arms if a.generation > generation and a.host == host and a.self_ != own]

    @property
    def requests(self) -> list[lines.ReturnResync]:
        arm = _only(self.arms)
        wanted = arm and ("host-generated-request", FRIEND, arm.self_)
        return [r for r in self.runtime(lines.ReturnResync, HOST) if r[1:4] == wanted and r.request]

    @property
    def key(self) -> tuple[str, int, int] | None:
        request = _only(self.requests)
        return request and (self.identity["session"], int(self.old["host"]), request.request)

    @property
    def acks(self) -> list[ResyncAck]:
        arm, key = _only(self.arms), self.key
        target = arm and (FRIEND, arm.self_, arm.target_delivery)
        return [
            ack
            for ack in self.game(ResyncAck)
            if (ack.key, ack.target, ack.status, ack.serialized) == (key, target, CONVERGED, 1)
            and 0 < ack.frame1 < ack.frame2
        ]

    @property
    def reloads(self) -> list[ResyncAck]:
        return [a for a in self.acks if a.phase == RELOAD and a.load_after > a.load_before]

    @property
    def results(self) -> list[ResyncResult]:
        key = self.key
        return [result for result in read(self.relay_log, ResyncResult) if result.key == key]

    @property
    def final_acks(self) -> list[ResyncAck]:
        """Those that the relay's result names."""
        result = _only([r for r in self.results if (r.reason, r.target_count) == (0, 1)])
        named = result.targets if result else None
        return [a for a in self.acks if named == [(a.target, a.status, a.cut, a.fingerprint, "-")]]

    def lacks(self, what: str, at: Spots = None) -> Finding:
        waited = self.evidence.now.t - self.pause.evidence.now.t
        return missing(what, overdue=waited >= RECOVERY_SECONDS, at=at or self.pause.record.start.t)

    def needs_one(self, found: list[Any], what: str) -> Objections:
        if not found:
            yield self.lacks(f"there is no {what}")
        elif len(found) > 1:
            yield failed(f"there is more than one {what}", at=(each.line for each in found))


def _rejoins(check: HeartbeatRecovery, evidence: Evidence) -> Iterator[Rejoin]:
    yield Rejoin(evidence)


@precondition(_rejoins, HeartbeatRecovery)
def pause_had_its_length(rejoin: Rejoin) -> Objections:
    """The runtime was suspended for 4200 to 4400 ms."""
    if not rejoin.pause.step.pause_ms <= (ms := rejoin.timing["durationMs"]) <= LONGEST_PAUSE_MS:
        yield inconclusive(f"the pause took {ms} ms, not 4200 to 4400", Cause.HARNESS)


@asked(_rejoins, HeartbeatRecovery)
def relay_kept_the_friend(rejoin: Rejoin) -> Objections:
    """The relay did not time the friend out."""
    if timeouts := rejoin.timeouts:
        yield failed("the relay timed the friend out", at=timeouts[0])


@asked(_rejoins, HeartbeatRecovery)
def control_lease_expired(rejoin: Rejoin) -> Objections:
    """The friend's runtime aborts within 3 s of the resume, and gives up its connection once."""
    if not rejoin.aborts:
        yield rejoin.lacks("there is no `aborted reason=4` from the pause to 3 s after it")
    yield from rejoin.needs_one(rejoin.expiries, "`expired` line for the old connection")


@asked(_rejoins, HeartbeatRecovery)
def friend_rejoined_the_session(rejoin: Rejoin) -> Objections:
    """It is armed once on a new connection, pinned to the old session, and does not abort again."""
    yield from rejoin.needs_one(rejoin.arms, "`armed` line for a new connection")
    if arm := _only(rejoin.arms):
        for abort in rejoin.runtime(lines.ControlAborted):
            if abort.line.number > arm.line.number:
                yield failed("the friend's control was aborted again", at=abort.line)
        pinned = (i for i in rejoin.runtime(lines.RuntimeIdentity) if i.is_pinned_to(arm))
        if all(identity.session != rejoin.identity["session"] for identity in pinned):
            yield rejoin.lacks("no identity pins the new connection to the old session", arm.line)


@asked(_rejoins, HeartbeatRecovery)
def host_asked_for_a_resync(rejoin: Rejoin) -> Objections:
    """The host's runtime submits one resync for the new connection."""
    if _only(rejoin.arms):
        yield from rejoin.needs_one(rejoin.requests, "resync request for the new connection")


@asked(_rejoins, HeartbeatRecovery)
def friend_reloaded(rejoin: Rejoin) -> Objections:
    """For that request the friend has one Converged ack of a new load, seen on two frames."""
    if rejoin.key:
        yield from rejoin.needs_one(rejoin.reloads, "Converged ack of a reload")


@asked(_rejoins, HeartbeatRecovery)
def relay_confirmed_the_ack(rejoin: Rejoin) -> Objections:
    """One result of the relay names one ack, which is of the request's epoch and of that reload."""
    request, reload = _only(rejoin.requests), _only(rejoin.reloads)
    if not (request and reload):
        return
    for result in (result for result in rejoin.results if result.reason and not rejoin.final_acks):
        reason = name_of(result.reason, REASONS)
        yield failed(f"the relay ended the resync with reason {reason}", at=result.line)
    yield from rejoin.needs_one(rejoin.final_acks, "ack that the relay reports as converged")
    if (final := _only(rejoin.final_acks)) and (
        (final.epoch, final.place, final.load_after)
        != (request.epoch, reload.place, reload.load_after)
        or final.cut < reload.cut
    ):
        message = "the final ack is not of the requested epoch and the reloaded room"
        yield failed(message, at=(final.line, request.line))


@asked(_rejoins, HeartbeatRecovery)
def control_came_back_in_order(rejoin: Rejoin) -> Objections:
    """The friend's runtime and game log each stage of the recovery in order, with its numbers."""
    arm, asked_for, final = _only(rejoin.arms), _only(rejoin.requests), _only(rejoin.final_acks)
    if not (arm and asked_for and final and rejoin.aborts and rejoin.expiries):
        return
    generation, own, delivery = arm.generation, arm.self_, arm.target_delivery
    request, epoch = asked_for.request, asked_for.epoch
    in_runtime = {
        lines.ControlExpired: rejoin.expiries[0][1:],
        lines.FreshBaseline: (request, generation, own, epoch, 1),
        lines.ControlArmed: arm[1:],
        lines.ControlRestored: (generation, own, 1),
    }
    in_game = {
        lines.LifetimeRecovered: (generation, own, delivery, epoch, 1),
        lines.RecoveryResult: (request, 0, 1),
        lines.OwnerAck: (1, 0, epoch, 3, generation, delivery),
    }
    yield from _in_order(rejoin, rejoin.aborts[0].line, rejoin.runtime, in_runtime)
    yield from _in_order(rejoin, final.line, rejoin.game, in_game)


def _in_order(
    rejoin: Rejoin, last: Line, logged: Callable[[Any], list[Any]], stages: dict[Any, Any]
) -> Objections:
    """`stages` has the fields that each kind of line must have."""
    for kind, values in stages.items():
        later = [r.line for r in logged(kind) if r[1:] == values and r.line.number > last.number]
        if not later:
            fields = zip(map(key_of, kind._fields[1:]), values, strict=True)
            wanted = " ".join(f"{key}={value}" for key, value in fields)
            yield rejoin.lacks(f"{last.log}:{last.number} has no line with {wanted} after it", last)
            return
        last = later[0]


@summary(HeartbeatRecovery)
def _(check: HeartbeatRecovery, evidence: Evidence) -> Finding:
    """These are also the rules of `recovery_proof()`.

    A line that has not come is a failure once the run has gone on for 90 s after the pause.
    """
    final = Rejoin(evidence).final_acks[0]
    return passed("the friend rejoined, reloaded and has control again", at=final.line)
