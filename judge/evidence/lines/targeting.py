"""Whom enemies are sent at, and how their hits reach a friend."""

from typing import NamedTuple

from judge.evidence.lines.grammar import Hex, headed
from judge.evidence.lines.hits import HP_STAT
from judge.evidence.log import Line
from scenarios.game import log_marks

_TAG = "[enemy-target] "
BOSS_TARGET = f"{_TAG}boss-target "
FORWARD_MODE = 0
STALE = 7  # a remote hit's refusal while the friend is not covered


def _forwards_to(slot: int, mask: int, mode: int) -> bool:
    return mode == FORWARD_MODE and bool(mask >> slot & 1)


@headed(f"{_TAG}configure requested=")
class TargetingConfigured(NamedTuple):
    line: Line
    mirror: int


@headed(f"{_TAG}authority frame=", r"(?P<frame>\d+) ")
class AuthoritySent(NamedTuple):
    line: Line
    frame: int
    seq: int
    mode: int
    sent: bool


@headed(f"{_TAG}search-swap ")
class SearchSwap(NamedTuple):
    line: Line
    ok: bool


@headed(log_marks.TARGET_ASSIGNED)
class Assign(NamedTuple):
    line: Line
    owner: int
    object_id: int | None = None


@headed(BOSS_TARGET, optional=True)
class BossTarget(NamedTuple):
    line: Line
    owner: int
    object_id: int
    target: int  # the candidate: 0 the host, above that a clone, below it nobody
    valid: int  # a bit for each candidate
    tick_ms: int | None = None


@headed(f"{_TAG}authority-rx ")
class AuthorityReceived(NamedTuple):
    line: Line
    frame: int
    seq: int
    slot_mask: Hex
    mode: int
    held: bool

    def covers(self, slot: int) -> bool:
        return self.held and _forwards_to(slot, self.slot_mask, self.mode)


@headed(log_marks.HIT_FORWARDED)
class Forward(NamedTuple):
    line: Line
    frame: int
    owner: int
    damage: int
    seq: int
    sent: bool
    object_id: int | None = None
    attack_id: int | None = None


@headed(f"{_TAG}veto ")
class Veto(NamedTuple):
    line: Line
    frame: int


@headed(f"{_TAG}remote-hit seq=", r"(?P<seq>\d+) ")
class RemoteHit(NamedTuple):
    line: Line
    seq: int
    damage: int
    hp_before: int
    refusal: int
    native: int  # the new HP, or -1 after a fault
    object_id: int | None = None
    attack_id: int | None = None

    @property
    def applied(self) -> bool:
        return self.refusal == 0 and self.native != -1


@headed(f"{_TAG}remote-hit admission refused ", optional=True)
class RemoteHitDropped(NamedTuple):
    line: Line
    reason: str
    seq: int | None = None


@headed(f"{_TAG}stats ")
class TargetStats(NamedTuple):
    line: Line
    frame: int
    searches: int
    rewrites: int
    forwards: int
    forward_failed: int
    vetoes: int
    owner_applied: int
    owner_refused: int
    veto_no_authority: int = 0
    authority_failed: int = 0
    authority_held: int = 0
    held_mask: Hex = 0
    held_mode: int = FORWARD_MODE

    def covers(self, slot: int) -> bool:
        return bool(self.authority_held) and _forwards_to(slot, self.held_mask, self.held_mode)


@headed(f"{_TAG}stop ", optional=True)
class TargetingStopped(NamedTuple):
    line: Line
    searches: int
    forwards: int
    forward_failed: int


@headed(log_marks.MIRRORED_HIT, r".* victim=[^@ ]*@(?P<victim>\w+) ")
class MirrorHit(NamedTuple):
    line: Line
    frame: int
    driven: bool
    run_start: int
    motion: int
    set_motion: int
    set_frame: int
    victim: Hex
    damage: int
    stat: int
    actor: Hex
    atkp: int

    @property
    def is_host_driven_attack(self) -> bool:
        """The motion was set from the host's stream, during the run that built the hit."""
        set_by_host = (
            self.set_motion == self.motion and self.run_start < self.set_frame <= self.frame
        )
        return self.driven and set_by_host and self.stat == HP_STAT and self.damage > 0
