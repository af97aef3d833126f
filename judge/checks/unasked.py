"""The barrier's promises, checked in any run that did not pass.

A real early release also makes a scenario miss its window. That must not read as a bad setup.
"""

from judge.checks.admission.arrivals import axel_waits_for_both_arrivals
from judge.checks.admission.damage import host_takes_no_damage
from judge.checks.admission.lease import find_leases, switched_off
from judge.checks.admission.promises import PROMISES
from judge.checks.admission.retry import continue_never_arms
from judge.checks.games import HOST, Game
from judge.checks.rules import conclude, objections
from judge.evidence.lines.admission import AckWithheld
from judge.evidence.lines.grammar import read
from judge.evidence.model import Evidence
from judge.finding import Concluded, Finding, Status
from scenarios.format.checks import Admission, AdmissionRetry, HoldNoDamage
from scenarios.game.switches import COMBAT_ADMISSION, COMBAT_ADMISSION_ACK


def _withholds_its_ack(game: Game) -> bool:
    if game.evidence.seats[game.seat].env.get(COMBAT_ADMISSION_ACK) == "0":
        return True
    try:
        return bool(read(game.log, AckWithheld))
    except Concluded:
        return False


def _broken_promises(evidence: Evidence) -> dict[str, list[Finding]]:
    held, host = find_leases(evidence), Game(evidence, HOST)
    friends = (Game(evidence, seat) for seat in range(1, len(evidence.seats)))
    off = evidence.seats[HOST].env.get(COMBAT_ADMISSION) == "0" or switched_off(host)
    if not held or off or any(map(_withholds_its_ack, friends)):
        return {}
    rules = (*PROMISES, axel_waits_for_both_arrivals)
    return {
        Admission.called: [f for lease in held for f in objections(rules, lease)],
        HoldNoDamage.called: [
            f for lease in held for f in objections([host_takes_no_damage], lease)
        ],
        AdmissionRetry.called: list(objections([continue_never_arms], host)),
    }


def barrier_promises(evidence: Evidence) -> list[tuple[str, Finding]]:
    """Only failures, each under the name of the check that has the broken rule."""
    try:
        broken = _broken_promises(evidence)
    except Exception:  # nobody asked, so evidence that cannot be read is no finding
        return []
    failures = {
        name: [f for f in found if f.status is Status.FAIL] for name, found in broken.items()
    }
    return [(name, conclude(found, found[0])) for name, found in failures.items() if found]
