"""Defects that can be built into the simulated mod, to show that the judge notices them."""

from enum import StrEnum


class Fault(StrEnum):
    SHARED_STATUS = "shared-status"
    FORM_ROW_WRITE = "form-row-write"
    SINGLE_KEYBLADE = "single-keyblade"
    NO_ENCOUNTER_EXIT = "no-encounter-exit"
    STALE_CLONE_DRIVEN = "stale-clone-driven"
    FROZEN_CLONE = "frozen-clone"
    RELEASE_BEFORE_ACK = "release-before-ack"
    STALE_ACK_ADMITS = "stale-ack-admits"
    CONTINUE_ARMS = "continue-arms"
    LATE_DEADLINE = "late-deadline"
    BOSS_NOT_FROZEN = "boss-not-frozen"
    NEVER_PUBLISHED = "never-published"
    DOUBLE_DAMAGE = "double-damage"
    FORWARD_IN_MIRROR = "forward-in-mirror"
    NEVER_TARGETS_FRIEND = "never-targets-friend"
    OWNER_IMMUNE = "owner-immune"
    HIT_COUNTED_TWICE = "hit-counted-twice"
    LOST_CLAIM = "lost-claim"
    SECOND_BRAIN = "second-brain"
    DOWNED_SEAT_CHOSEN = "downed-seat-chosen"
    RESYNC_NEVER_CONVERGES = "resync-never-converges"
    SAVE_FILE_WRITTEN = "save-file-written"


FAULTS: dict[str, str] = {
    fault.value: description
    for fault, description in {
        Fault.SHARED_STATUS: "A clone uses its observer's status, so a hit on it hurts both",
        Fault.FORM_ROW_WRITE: "Damage to a clone changes a byte of the SAVE row of form 10",
        Fault.SINGLE_KEYBLADE: "A dual-wield clone is built without its second keyblade",
        Fault.NO_ENCOUNTER_EXIT: "A Sora seat is left as Roxas after Axel's room",
        Fault.STALE_CLONE_DRIVEN: "The puppet driver keeps a clone that a load has freed",
        Fault.FROZEN_CLONE: "A clone slides about in one pose and never plays its owner's motions",
        Fault.RELEASE_BEFORE_ACK: "The barrier admits once the room is announced, without acks",
        Fault.STALE_ACK_ADMITS: "A friend's arrival in the previous room counts as its ack",
        Fault.CONTINUE_ARMS: "Continue after a game over arms the barrier",
        Fault.LATE_DEADLINE: "The barrier's deadline comes two seconds late",
        Fault.BOSS_NOT_FROZEN: "The barrier holds the party but leaves enemies free",
        Fault.NEVER_PUBLISHED: "The room is not announced under the hold, so no friend can arrive",
        Fault.DOUBLE_DAMAGE: "In Forward mode a friend takes its local hits and the forwarded ones",
        Fault.FORWARD_IN_MIRROR: "The host forwards hits on a clone in Mirror mode too",
        Fault.NEVER_TARGETS_FRIEND: "The target search never lets a clone win",
        Fault.OWNER_IMMUNE: "A friend cancels every enemy hit and refuses the forwarded ones",
        Fault.HIT_COUNTED_TWICE: "The host applies each claim of a friend's hit on a boss twice",
        Fault.LOST_CLAIM: "The host queues a friend's first claim on a boss, and forgets it",
        Fault.SECOND_BRAIN: "A friend's copy of a boss runs its own AI beside the host's stream",
        Fault.DOWNED_SEAT_CHOSEN: "A boss's target search picks whichever seat is down",
        Fault.RESYNC_NEVER_CONVERGES: "A resync's target reloads the room, but never converges",
        Fault.SAVE_FILE_WRITTEN: "The save guard lets a write reach a protected file",
    }.items()
}
