"""Every change to a line that a check reads is noticed by a rule, or is listed here as harmless."""

from fnmatch import fnmatchcase

import pytest

from judge.evidence.loading import load_run
from judge.verdict import judge_run
from scenarios.format.loading import BUNDLED
from tests.judge.mutations import is_noticed, mutations

# Why it is harmless: "Kind change change ...". A change is a field's name, or dropped, doubled or
# reordered. A change is listed if it goes unnoticed anywhere, even if it is often noticed.
HARMLESS = {
    "It is the luck of a fight. The rules need one such line among many, or none.": [
        "Hit *",
        "HpLoss *",
        "MirrorHit *",
        "Assign *",
        "BossTarget *",
        "PuppetMotion *",
        "Down *",
    ],
    "Only a ledger reads it, and only of its boss. test_ledgers.py has the sweep of those lines.": [
        "ClaimSent *",
        "ClaimApplied *",
        "CopyBound *",
        "TakeOver *",
        "CopyCounters *",
        "EnemyScaled *",
        "RoomScaled *",
        "TraceSummary *",
        "HitWitness *",
    ],
    "It records what the run itself did, which is no promise of the mod's.": [
        "DealtHit *",
        "DownForced *",
    ],
    "In a sound run the loss is the clone's, and stays somebody else's than the host's.": [
        "LossInHold *",
        "TracedLoss* *",
    ],
    "One sample may differ for a moment. The relay compares them, and its report is judged.": [
        "WholeStateHash *",
        "NativeRow *",
    ],
    "It only tells which mechanism is on, and other lines show that too.": [
        "Configured *",
        "TargetingConfigured *",
        "SearchSwap *",
        "PrologueOff *",
    ],
    "It is a step on the way to an arrival. The arrival itself is judged.": [
        "FollowQueued *",
        "TransitionAck *",
        "LoadComplete *",
    ],
    "The trace is a diagnostic. Only the times of the decision and the release are promised.": [
        "TracedStep* *",
    ],
    "It only names a body or a record. The promise is that two of them differ, as they still do.": [
        "CloneBound *",
        "Born clone local status localStatus controller record",
        "Born/hall clone local status localStatus controller record",
    ],
    "The reference promises no value for it: a serial, a size, a clock or an address.": [
        "Born load transition generation retained",
        "Born/hall load transition generation retained cloneObject cloneKey localKey",
        "Construction evt load clone reason",
        "Deferred caller transition event deadlineMs",
        "Decided* transition event menu",
        "Released* transition event menu",
        "AckQueued seq",
        "Continued transition",
        "FullProgress spans bytes",
        "ProgressDelta spans bytes",
        "ProgressApplied spans bytes",
        "Forward frame netId",
        "RemoteHit invulnOverride",
        "Veto frame attacker objectId amount",
        "ReviveStarted episode actor hp logical frame",
        "ReviveReturned flags9B8 logical tickMs",
        "ReviveRequest episode seq",
        "Decided/seat-left missingSeats",
        "Released/seat-left missingSeats",
    ],
    "Another line says the same, and that one is judged.": [
        "Decided* dropped released mask",
        "Deferred mask btl",
        "Ack missingSeats",
        "AckQueued btl",
        "ReviveStarted dropped",
        "BodyRestored at evt",
        "Construction dropped at bound",
        "Continued dropped from btl",
        "Veto dropped",
    ],
    "The Hall's bodies are promised only to bind, and to have their own status.": [
        "Born/hall dropped doubled reordered site",
        "Construction/hall-built *",
    ],
    "No friend followed there, or the run ends too soon to miss the line.": [
        "HostArrived dropped epoch room door map btl evt",
        "Born dropped site",
        "ProgressDelta dropped version hash",
        "FullProgress dropped version",
    ],
    "A friend may skip a room, or a version of the host's progress.": [
        "FriendArrived dropped",
        "ProgressApplied dropped",
    ],
    "Saying it twice changes nothing: the receiver ignores a repeat.": [
        "HostArrived doubled",
        "FriendArrived doubled",
        "FullProgress doubled",
        "ProgressDelta doubled",
        "ProgressApplied doubled",
        "AckQueued doubled",
        "AckWithheld doubled",
        "Forward doubled",
        "Veto doubled",
        "Construction doubled",
        "BodyRestored doubled",
        "Continued doubled",
        "Revive* doubled",
    ],
    "The two lines are of separate events, or are joined by a key and not by their order.": [
        "HostArrived reordered",
        "FriendArrived reordered",
        "FullProgress reordered",
        "ProgressDelta reordered",
        "ProgressApplied reordered",
        "Published reordered",
        "Forward reordered",
        "RemoteHit reordered",
        "Veto reordered",
        "Construction reordered",
        "Continued reordered",
        "Revive* reordered",
    ],
    "The advertisement is repeated twice a second, and counts only where the friend vetoes.": [
        "AuthoritySent *",
        "AuthorityReceived *",
    ],
    "After a pause, the proof rests on one ack's request, load and frames. `resync` reads more.": [
        "ResyncPlan *",
        "ResyncAck doubled snapshotSHA world room door map battle event enemyCount deadCount"
        " loadBefore loadAfter frame2 checksMask bridgeSent relayAccepted error",
        "ResyncResult doubled component observerSlot observerConnection",
    ],
    "It is a step on the way to a Converged ack, which is judged.": ["ResyncAck/arrived *"],
    "One such line is enough, and nothing is promised of its thread, its HP or unknown fields.": [
        "LifetimeRecovered doubled",
        "RecoveryResult doubled",
        "OwnerAck doubled tid",
        "DeathFailed doubled (hp ->",
        "Desync doubled fields",
    ],
    "Within the budgets the lines are judged. A counter matters only if it shows hidden harm.": [
        "TargetStats* dropped doubled reordered frame role active swapped mode searches rewrites"
        " keptLocal releases forgets forwards forwardUnmatched keeps authoritySent authorityFailed"
        " vetoes vetoNoAuthority ownerApplied ownerRefused refusedInvulnerable invulnOverride"
        " refusedStale authorityHeld heldMask heldMode",
        "TargetStats* forwardFailed",  # it survives only where no enemy was sent at the friend
    ],
}
PATTERNS = [
    f"{kind} {change}"
    for entries in HARMLESS.values()
    for kind, *changes in map(str.split, entries)
    for change in changes
]


@pytest.mark.slow
def test_every_change_that_no_rule_notices_is_listed_once(sound_run):
    survivors, noticed = {}, 0
    for path in sorted(BUNDLED.glob("*.json")):
        sound = judge_run(load_run(sound_run(path.name).folder)).evidence
        assert not is_noticed(sound), path.name
        for mutation in mutations(sound):
            if mutation.name in survivors:
                continue
            if is_noticed(mutation.apply()):
                noticed += 1
            else:
                survivors[mutation.name] = f"{path.stem}: {mutation.line.text}"
    listed = {name: [p for p in PATTERNS if fnmatchcase(name, p)] for name in survivors}
    assert {name: survivors[name] for name, found in listed.items() if len(found) != 1} == {}
    assert set(PATTERNS) - {found[0] for found in listed.values()} == set()
    assert noticed > 1000
