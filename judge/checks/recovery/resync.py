"""The `resync` check."""

from collections.abc import Iterator
from typing import Any

from judge.checks.recovery.played import (
    PlayedStep,
    fields_as_logged,
    last_played,
    runtime_log_name,
)
from judge.checks.rules import Objections, asked, precondition, summary
from judge.evidence.lines.grammar import read
from judge.evidence.lines.resync import (
    ALL_CHECKS,
    CONVERGED,
    LOGGING_CUT_OFF,
    REASONS,
    RECHECK,
    RELOAD,
    STATUSES,
    ResyncAck,
    ResyncPlan,
    ResyncResult,
    TargetResult,
)
from judge.evidence.log import Log
from judge.evidence.model import Evidence, seat_name
from judge.evidence.records import RELAY_LOG
from judge.finding import Cause, Finding, failed, inconclusive, passed
from scenarios.format.checks import Resync
from scenarios.format.steps.recovery import ForcedResync

HOST = 0
LIMIT_MS = 30_000


def name_of(number: int, names: tuple[str, ...]) -> str:
    return f"{number} ({names[number]})" if 0 <= number < len(names) else str(number)


class OrderedResync:
    """What was logged while a `forced_resync` step ran. A slot is the seat of that number."""

    def __init__(self, played: PlayedStep[ForcedResync]) -> None:
        self.played, self.slots = played, list(played.step.slots)
        self.reply = played.observed["queue"]

    def log(self, seat: int) -> Log:
        return self.played.logged_during(self.played.evidence.game_log(seat).name)

    def plans(self, seat: int) -> list[ResyncPlan]:
        return read(self.log(seat), ResyncPlan)

    def acks(self, slot: int) -> list[ResyncAck]:
        return read(self.log(slot), ResyncAck)

    @property
    def first_plan(self) -> ResyncPlan | None:
        return next(iter(self.plans(HOST)), None)

    @property
    def last_phase(self) -> int:
        return max((plan.phase for plan in self.plans(HOST)), default=RELOAD)

    def converged(self, phase: int) -> dict[int, ResyncAck]:
        """Each target's Converged ack in that phase, by slot."""
        acks = ((slot, ack) for slot in self.slots for ack in self.acks(slot))
        return {slot: ack for slot, ack in acks if (ack.phase, ack.status) == (phase, CONVERGED)}

    def results(self, component: str) -> list[ResyncResult]:
        evidence, plan = self.played.evidence, self.first_plan
        name = RELAY_LOG if component == "relay" else runtime_log_name(evidence, HOST)
        logged = read(self.played.logged_during(name), ResyncResult)
        return [r for r in logged if plan and (r.component, r.key) == (component, plan.key)]

    def describe(self) -> dict[str, Any]:
        plan, acks = self.first_plan, self.converged(self.last_phase)
        return {
            "key": plan and list(plan.key),
            "room": plan and plan.place,
            "targets": [list(target) for target in plan.targets] if plan else [],
            "phase": self.last_phase,
            "acknowledgments": {slot: fields_as_logged(ack.line) for slot, ack in acks.items()},
        }


def _resyncs(check: Resync, evidence: Evidence) -> Iterator[OrderedResync]:
    yield OrderedResync(last_played(evidence, ForcedResync))


@precondition(_resyncs, Resync)
def request_was_queued(resync: OrderedResync) -> Objections:
    """kh2ctl's reply names the host's game and the asked slots, with a generation and a serial."""
    reply, pid = resync.reply, resync.played.evidence.seats[HOST].pid
    echoes = [reply.get(key) for key in ("processId", "targetMask")]
    is_numbered = reply.get("generation") and reply.get("deliverySerial")
    if echoes != [pid, sum(1 << slot for slot in resync.slots)] or not is_numbered:
        yield inconclusive(f"world-resync's reply does not fit the request: {reply}", Cause.HARNESS)


@precondition(_resyncs, Resync)
def resync_was_logged_whole(resync: OrderedResync) -> Objections:
    """No game says that it cut its logging off."""
    for seat in (HOST, *resync.slots):
        for line in resync.log(seat).find(LOGGING_CUT_OFF):
            yield inconclusive(f"the {seat_name(seat)} stopped logging the resync", at=line)


@asked(_resyncs, Resync)
def host_planned_what_was_asked(resync: OrderedResync) -> Objections:
    """The host's first plan is a reload of just the asked slots, from the reply's generation."""
    if not (plan := resync.first_plan):
        yield failed("the host logged no plan for the resync", at=resync.played.record.start.t)
        return
    slots, connections = [t.slot for t in plan.targets], [t.connection for t in plan.targets]
    planned = plan.phase, plan.target_count, sorted(slots), plan.prior_generation
    if planned != (wanted := (RELOAD, len(resync.slots), resync.slots, resync.reply["generation"])):
        what = "phase, target count, slots and prior generation"
        yield failed(f"the {what} of the host's plan are {planned}, not {wanted}", at=plan.line)
    if len({0, plan.host, *connections}) != len(connections) + 2:
        yield failed(f"the plan has host={plan.host} and targets {connections}", at=plan.line)


@asked(_resyncs, Resync)
def everyone_keeps_to_the_plan(resync: OrderedResync) -> Objections:
    """Each plan and ack is of that request. Plans keep its targets, its room and its 30 s."""
    if not (first := resync.first_plan):
        return
    for seat in (HOST, *resync.slots):
        name = seat_name(seat)
        for plan in resync.plans(seat):
            if (plan.key, plan.targets, plan.place) != (first.key, first.targets, first.place):
                message = f"the {name} has a plan with another request, other targets or room"
                yield failed(message, at=(plan.line, first.line))
            if not 0 < plan.remaining_ms <= LIMIT_MS:
                yield failed(f"the {name}'s plan has remainingMs={plan.remaining_ms}", at=plan.line)
        for ack in (ack for ack in resync.acks(seat) if ack.key != first.key):
            yield failed(f"the {name} acked another request", at=(ack.line, first.line))


@asked(_resyncs, Resync)
def every_target_converged(resync: OrderedResync) -> Objections:
    """Each target has the host's last plan, and one Converged ack of the reload and of that plan.

    The ack may be repeated. None says Unavailable or Failed.
    """
    plan, last = resync.first_plan, resync.last_phase
    for slot in resync.slots if plan else ():
        name, acks = seat_name(slot), resync.acks(slot)
        at = acks[-1].line if acks else resync.plans(HOST)[-1].line
        if all(its.phase != last for its in resync.plans(slot)):
            yield failed(f"the {name} never got the plan of phase {last}", at=at)
        for ack in (ack for ack in acks if ack.status > CONVERGED):
            status = name_of(ack.status, STATUSES)
            yield failed(f"the {name} acked status {status}, error={ack.error}", at=ack.line)
        for phase in sorted({RELOAD, last}):
            different = {a[1:] for a in acks if (a.phase, a.status) == (phase, CONVERGED)}
            if not different:
                got = f"status {name_of(acks[-1].status, STATUSES)}" if acks else "no ack"
                yield failed(f"the {name} never converged in phase {phase}; it has {got}", at=at)
            elif len(different) > 1:
                yield failed(f"the {name}'s Converged acks of phase {phase} differ", at=at)


@asked(_resyncs, Resync)
def acks_prove_convergence(resync: OrderedResync) -> Objections:
    """A Converged ack has the plan's target and room, a cut, digests, two frames and all checks."""
    if not (plan := resync.first_plan):
        return
    for slot, ack in (*resync.converged(RELOAD).items(), *resync.converged(RECHECK).items()):
        sent = ack.serialized, ack.bridge_sent, ack.relay_accepted, ack.error
        proofs = {
            "the plan's target": ack.target_slot == slot and ack.target in plan.targets,
            "the plan's epoch and location": ack.place == plan.place,
            "a cut and a load": ack.cut > 0 and ack.load_after > 0,
            "both digests": bool(ack.snapshot.strip("0") and ack.fingerprint.strip("0")),
            "two frames in order": 0 < ack.frame1 < ack.frame2,
            f"checksMask={ALL_CHECKS}": ack.checks_mask == ALL_CHECKS,
            "a clean serialization": sent == (1, 0, "unknown", '""'),
        }
        if lacking := [what for what, is_there in proofs.items() if not is_there]:
            message = f"the {seat_name(slot)}'s Converged ack lacks {', '.join(lacking)}"
            yield failed(message, at=(ack.line, plan.line))


@asked(_resyncs, Resync)
def room_was_reloaded_once(resync: OrderedResync) -> Objections:
    """In phase 0 the load changes. In phase 1 it stays, with a later cut and later frames."""
    rechecks = resync.converged(RECHECK)
    for slot, ack in resync.converged(RELOAD).items():
        if ack.load_after == ack.load_before:
            yield failed(f"the {seat_name(slot)} converged without a reload", at=ack.line)
        if (later := rechecks.get(slot)) and not (
            later.load_before == later.load_after == ack.load_after
            and later.cut > ack.cut
            and later.frame1 > ack.frame1
            and later.frame2 > ack.frame2
        ):
            message = f"the {seat_name(slot)}'s recheck is not a later look at the same load"
            yield failed(message, at=(later.line, ack.line))


@asked(_resyncs, Resync)
def targets_took_one_snapshot(resync: OrderedResync) -> Objections:
    """Within a phase, all targets have the same cut and digests."""
    for phase in (RELOAD, RECHECK):
        acks = resync.converged(phase).values()
        if len({(ack.cut, ack.snapshot, ack.fingerprint) for ack in acks}) > 1:
            message = f"the targets converged on different snapshots in phase {phase}"
            yield failed(message, at=(ack.line for ack in acks))


@asked(_resyncs, Resync)
def relay_and_host_saw_it_converge(resync: OrderedResync) -> Objections:
    """The relay and the host's runtime each report Converged, with every target's last ack."""
    if not (plan := resync.first_plan):
        return
    acks = resync.converged(resync.last_phase).values()
    wanted = [TargetResult(a.target, CONVERGED, a.cut, a.fingerprint, "-") for a in acks]
    for component, observer in (("relay", (255, 0)), ("runtime", (HOST, plan.host))):
        if not (results := resync.results(component)):
            yield failed(f"the {component} reported no result of the resync", at=plan.line)
        for result in results:
            listed = result.target_count, sorted(result.targets)
            if result.reason:
                reason = name_of(result.reason, REASONS)
                yield failed(f"the {component} ended it with reason {reason}", at=result.line)
            elif listed != (len(resync.slots), wanted):
                yield failed(f"the {component}'s result does not match the acks", at=result.line)
            elif (result.observer_slot, result.observer_connection) != observer:
                yield failed(f"the {component}'s result is another observer's", at=result.line)


@summary(Resync)
def _(check: Resync, evidence: Evidence) -> Finding:
    """These are also the rules of the `forced_resync` step. Only its own 35 s are read."""
    resync = OrderedResync(last_played(evidence, ForcedResync))
    acks = resync.converged(resync.last_phase).values()
    return passed("every target reloaded and converged", at=(ack.line for ack in acks))
