"""The `stall` check."""

from collections.abc import Iterator, Mapping
from typing import Any

from judge.checks.recovery.played import PlayedStep, last_played
from judge.checks.rules import Objections, asked, precondition, summary
from judge.evidence.model import Evidence
from judge.finding import Cause, Finding, failed, inconclusive, passed
from scenarios.format.checks import Stall
from scenarios.format.steps.recovery import AvatarStall
from scenarios.game.session import HELD_FLAG

type Stalled = PlayedStep[AvatarStall]
type Puppet = Mapping[str, Any] | None  # as avatarctl gives it

# A puppet may go unflagged at first, and a longer silence may cost the link.
LATE_READING_SECONDS, LONGEST_STALL_SECONDS = 1, 4


def is_active(puppet: Puppet) -> bool:
    return bool(puppet and puppet["active"])


def is_held(puppet: Puppet) -> bool:
    return bool(puppet and puppet["pose"] and puppet["pose"]["flags"] & HELD_FLAG)


def _stalls(check: Stall, evidence: Evidence) -> Iterator[Stalled]:
    yield last_played(evidence, AvatarStall)


@precondition(_stalls, Stall)
def stall_was_short_and_watched(stall: Stalled) -> Objections:
    """The runtime stood still for under 4 s, and the puppet was read after the first second."""
    if (seconds := stall.observed["suspendedSeconds"]) >= LONGEST_STALL_SECONDS:
        yield inconclusive(f"the runtime was suspended for {seconds:g} s, not 2", Cause.HARNESS)
    if all(reading["seconds"] < LATE_READING_SECONDS for reading in stall.observed["during"]):
        yield inconclusive("the puppet was not read late in the stall", Cause.HARNESS)


@asked(_stalls, Stall)
def puppet_is_kept(stall: Stalled) -> Objections:
    """The friend shows the host's puppet throughout the stall."""
    if gone := [each for each in stall.observed["during"] if not is_active(each["puppet"])]:
        message = f"the friend dropped the host's puppet {gone[0]['seconds']:g} s into the stall"
        yield failed(message, at=stall.record.start.t)


@asked(_stalls, Stall)
def puppet_is_flagged_held(stall: Stalled) -> Objections:
    """At least one reading in the stall has the held flag."""
    readings = stall.observed["during"]
    if not any(is_held(reading["puppet"]) for reading in readings):
        message = f"the host's puppet was not flagged held in any of {len(readings)} readings"
        yield failed(message, at=stall.record.start.t)


@asked(_stalls, Stall)
def puppet_moves_again(stall: Stalled) -> Objections:
    """0.6 s after the runtime is resumed, the puppet is active and no longer held."""
    after = stall.observed["after"]
    if is_held(after) or not is_active(after):
        state = "still held" if is_active(after) else "gone"
        yield failed(f"after the stall the host's puppet is {state}", at=stall.evidence.now.t)


@summary(Stall)
def _(check: Stall, evidence: Evidence) -> Finding:
    """These are also the rules of the `avatar_stall` step."""
    stall = last_played(evidence, AvatarStall)
    message = f"the puppet was held through a stall of {stall.observed['suspendedSeconds']:g} s"
    return passed(message, at=stall.record.start.t)
