"""`admission-retry`: Continue arms nothing, and the way back is held like the first arrival."""

from collections.abc import Iterator

from judge.checks.admission.admitted import how_the_holds_ended
from judge.checks.admission.lease import AXEL_ROOM, continues_from_axel, the_host
from judge.checks.games import RecordedGame, host_game
from judge.checks.rules import Objections, asked, shown, standing, summary
from judge.evidence.lines.admission import Continued, Deferred
from judge.evidence.lines.grammar import between, read
from judge.evidence.lines.sync import HostArrived
from judge.evidence.model import Evidence
from judge.finding import Finding, failed, inconclusive
from scenarios.format.checks import Admission, AdmissionRetry, EncounterExit
from scenarios.game.log_marks import CONTINUE_TAKEN
from scenarios.game.places import AXEL_II, COMPUTER_ROOM


@standing(the_host, AdmissionRetry, EncounterExit)
def continue_returns_to_the_checkpoint(host: RecordedGame) -> Objections:
    """A game over at Axel II continues in the Computer Room."""
    for taken in continues_from_axel(host):
        if taken.destination == COMPUTER_ROOM:
            continue
        message = f"Continue led to {list(taken.destination)}, not to {list(COMPUTER_ROOM)}"
        # The game's checkpoint depends on the way in. A hold proves that the host walked there.
        if read(between(host.log, None, taken.line), Deferred) and not host.calls("warp"):
            yield failed(message, at=taken.line)
        else:
            yield inconclusive(f"{message}, but the host may have been warped", at=taken.line)


@standing(the_host, AdmissionRetry, EncounterExit, Admission)
def continue_never_arms(host: RecordedGame) -> Objections:
    """Only the ordinary request from the Hall arms the barrier."""
    for taken in read(host.log, Continued):
        if taken.armed:
            yield failed("Continue armed the barrier: armed=1, not 0", at=taken.line)
    for deferral in read(host.log, Deferred):
        if deferral.room != AXEL_ROOM:
            yield failed("the barrier held a room other than Axel II", at=deferral.line)


@asked(the_host, AdmissionRetry)
def way_back_is_held(host: RecordedGame) -> Objections:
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


@summary(AdmissionRetry)
def _(check: AdmissionRetry, evidence: Evidence) -> Finding:
    """Live check 7, apart from the saves. The rules about a hold apply to those after Continue.

    It is inconclusive with no Continue from Axel II, with no hold before it, or until the host is
    back. Switch `hp_assist` off before the second hold.
    """
    return how_the_holds_ended(check, evidence)


@shown(AdmissionRetry)
def _(evidence: Evidence) -> Iterator[AdmissionRetry]:
    """the host takes Continue"""
    if host_game(evidence).log.count(CONTINUE_TAKEN):
        yield AdmissionRetry()
