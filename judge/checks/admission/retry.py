"""`admission-retry`: Continue arms nothing, and the way back is held like the first arrival."""

from judge.checks.admission.admitted import ADMITTED, all_admitted, no_event_is_in_the_way
from judge.checks.admission.damage import host_could_have_been_hurt, sampled_hp_never_falls
from judge.checks.admission.fitting import is_excused
from judge.checks.admission.lease import Lease, leases
from judge.checks.binding import decide
from judge.checks.games import HOST, Game
from judge.checks.rules import Objections, Rulebook, conclude
from judge.evidence.lines.admission import Continued, Deferred
from judge.evidence.lines.grammar import between, read
from judge.evidence.lines.sync import HostArrived
from judge.evidence.model import Evidence
from judge.finding import Finding, failed, inconclusive, passed
from scenarios.format.checks import AdmissionRetry
from scenarios.game.places import AXEL_II, COMPUTER_ROOM

AXEL_ROOM = AXEL_II.location[:2]


def continues_from_axel(host: Game) -> list[Continued]:
    return [taken for taken in read(host.log, Continued) if taken.source == AXEL_ROOM]


def continue_returns_to_the_checkpoint(host: Game) -> Objections:
    """A game over at Axel II continues in the Computer Room."""
    for taken in continues_from_axel(host):
        if taken.destination != COMPUTER_ROOM:
            message = f"Continue led to {list(taken.destination)}, not to {list(COMPUTER_ROOM)}"
            yield failed(message, at=taken.line)


def continue_never_arms(host: Game) -> Objections:
    """Only the ordinary request from the Hall arms the barrier."""
    for taken in read(host.log, Continued):
        if taken.armed:
            yield failed("Continue armed the barrier: armed=1, not 0", at=taken.line)
    for deferral in read(host.log, Deferred):
        if deferral.room != AXEL_ROOM:
            yield failed("the barrier held a room other than Axel II", at=deferral.line)


def way_back_is_held(host: Game) -> Objections:
    """After Continue the host reaches Axel II again, and defers before it announces the room."""
    taken = continues_from_axel(host)
    if not taken:
        yield inconclusive("the host's log has no `continue-retry` from Axel II")
        return
    if not read(between(host.log, None, taken[0].line), Deferred):
        yield inconclusive("no hold comes before Continue to compare with", at=taken[0].line)
    returns = read(host.log.after(taken[0].line.number), HostArrived)
    returns = [arrival for arrival in returns if arrival.location == AXEL_II.location]
    for arrival in returns:
        last = [one.line for one in taken if one.line.number < arrival.line.number][-1]
        if not read(between(host.log, last, arrival.line), Deferred):
            yield failed("the host came back to Axel II with no fresh lease", at=arrival.line)
    if not returns and not read(host.log.after(taken[0].line.number), Deferred):
        yield inconclusive("the host's log ends before it is back at Axel II", at=taken[-1].line)


CONTINUE_RULES = (continue_returns_to_the_checkpoint, continue_never_arms)
HOST_RULES = Rulebook(AdmissionRetry, *CONTINUE_RULES, way_back_is_held)
LEASE_RULES = Rulebook[Lease](
    AdmissionRetry,
    *ADMITTED,
    sampled_hp_never_falls,
    host_could_have_been_hurt,
    cautions=[no_event_is_in_the_way],
)


@decide.register
def _(check: AdmissionRetry, evidence: Evidence) -> Finding:
    host, held = Game(evidence, HOST), leases(evidence)
    first = continues_from_axel(host)[:1]
    again = [lease for lease in held for taken in first if lease.start.number > taken.line.number]
    due = [lease for lease in again if not is_excused(check, lease)]
    held_again = passed("the way back was held", at=[lease.start for lease in again])
    fine = all_admitted(due) if due else held_again
    return conclude(HOST_RULES.apply(host) + LEASE_RULES.apply(*due), fine)
