"""What KH2COOP_TRACE_HITS=1 logs: fourteen rows about each hit, joined by `seq`."""

import re
from functools import lru_cache
from operator import itemgetter
from typing import Annotated, NamedTuple
from weakref import WeakKeyDictionary

from judge.evidence.lines.consulted import note_consulted
from judge.evidence.lines.grammar import Hex, Words, headed
from judge.evidence.log import Line, Log, LogFile, Position

TRACE_TAG = "[hittrace] "
OWN_PLAYER, OTHER_PLAYERS = 1, (2, 3)  # classes of a victim or a source
NATIVE, ZEROED, CLAIMED = range(3)  # what the damage policy did with a hit
_BOSS_PREFIX = "5F42"  # "B_", as the rows spell the start of a name
_ZEROING_DONE, _ALREADY_CHANGED = "0", "2"


@headed(f"{TRACE_TAG}summary ")
class TraceSummary(NamedTuple):
    line: Line
    dropped: int
    overflow: int


@headed(
    "[hitwitness] ",
    r".* motion=(?P<motionBefore>\d+)->(?P<motionAfter>\d+) ignoreHit=\S+->(?P<ignoreHit>\S+)",
)
class HitWitness(NamedTuple):
    """How a player looked a few frames after a boss hit it."""

    line: Line
    seq: int
    hit_frame: int
    frame: int
    victim: Hex
    motion_before: int
    motion_after: int
    ignore_hit: Annotated[float, float]
    reads: int
    same: int
    hit_tick_ms: int | None = None


class HitParty(NamedTuple):
    actor: int
    object_id: int
    is_boss: bool
    kind: int  # the policy's class


class HitTrace(NamedTuple):
    line: Line
    seq: int
    epoch: int
    frame: int
    attacker: HitParty
    victim: HitParty
    attack_id: int
    damage: int  # before any zeroing
    before: int  # the victim's HP
    after: int
    max_hp: int
    action: int
    is_proven_zero: bool
    is_claim_queued: bool

    @property
    def was_cancelled(self) -> bool:
        return self.action == ZEROED and self.is_proven_zero and self.after == self.before


class BrokenTrace(NamedTuple):
    line: Line
    seq: int
    why: str
    object_ids: set[str]  # of its attacker and its victim; "0" if unknown

    def may_involve(self, object_id: int) -> bool:
        return bool(self.object_ids & {str(object_id), "0"})


def _fields(text: str) -> Words:
    return dict(word.split("=") for word in text.split())


_EVENT, _POLICY = "hittrace event", "damagepolicy event"
_VICTIM, _ATTACKER = "actor subject=0", "actor subject=1"
_SOUND_EVENT = _fields(
    "coverageMask=7 ownerThread=1 returned=1 unwound=0 nested=0 overflow=0 coverageStable=1"
    " contextStable=1 metadataStable=1 lossStable=1"
)
_SOUND_POLICY = _fields("recorded=1 ownerThread=1 contextAvailable=1")
_SOUND_ACTION = _fields("supported=1 revalidationAttempted=1 revalidationPassed=1")
_ACTOR = _fields("readMask=511"), itemgetter("actor", "objentry", "status", "objectId", "maxHp")
# Each of these is logged before the hit, after it, and by the policy. With it: the values which
# show that it was read whole, and those that a hit does not change.
_PARTS = {
    "context": (_fields("readMask=127 available=1"), itemgetter("frame", "epoch", "role")),
    _VICTIM: _ACTOR,
    _ATTACKER: _ACTOR,
    "input": (_fields("readMask=255"), itemgetter("hit", "attack", "owner", "attackId", "stat")),
}
_ROW_MARK = " schema=1 seq="
_ROW = re.compile(
    rf"\[(hittrace|damagepolicy)\] (event|context|actor|input){_ROW_MARK}(\d{{1,18}})"
    r"( phase=\d+|)( subject=\d+|)( .*)"
)
_WORD = re.compile(r" (\w+)=([-\w]{0,20})", re.ASCII)


@lru_cache(maxsize=64)  # most rows repeat a recent one
def _words(text: str) -> Words:
    return dict(reversed(_WORD.findall(text)))


class _Rows(dict[str, Words]):
    """The rows of one trace, by head, such as `hittrace actor subject=0 phase=1`."""

    repeated = ""

    def __init__(self, line: Line) -> None:
        self.line = line

    def add(self, head: str, text: str) -> None:
        if head in self:
            self.repeated = head
        self[head] = _words(text)

    def part(self, name: str, phase: int = 0, tag: str = "hittrace") -> Words:
        return self[f"{tag} {name} phase={phase}"]

    def flaw(self) -> str:
        """Why it is not whole, if so. Raises KeyError for a missing row or field."""
        policy = self[_POLICY]
        demands = [(self[_EVENT], _SOUND_EVENT), (policy, _SOUND_POLICY)]
        demands += [(policy, _SOUND_ACTION)] * (policy["action"] != "0")
        demands += [(self.part("context"), {"role": policy["role"]})]
        demands += [(self.part("input"), {"damage": policy["amount"]})]
        for name, (sound, constant) in _PARTS.items():
            rows = self.part(name), self.part(name, 1), self.part(name, tag="damagepolicy")
            demands += [(row, sound) for row in rows]
            if len(set(map(constant, rows))) > 1:
                return f"its `{name}` rows disagree"
            if "0" in map(rows[0].get, ("actor", "objentry", "status", "hit", "attack")):
                return f"its `{name}` row has an unread address"
        for row, sound in demands:
            if not sound.items() <= row.items():
                key = next(key for key in sound if row[key] != sound[key])
                return f"it has {key}={row[key]}, not {sound[key]}"
        return self.repeated and f"it has `{self.repeated}` twice"

    def party(self, name: str, class_key: str) -> HitParty:
        row, kind = self.part(name), int(self[_POLICY][class_key])
        is_boss = row["namePrefix"] == _BOSS_PREFIX
        return HitParty(int(row["actor"], 16), int(row["objectId"]), is_boss, kind)

    def is_proven_zero(self) -> bool:
        policy, after = self[_POLICY], self.part("input", 1)
        if policy["zeroResult"] == _ALREADY_CHANGED:
            return after["syncDrop"] == "1" and int(policy["amount"]) > 0 == int(after["damage"])
        return policy["zeroAttempted"] == "1" and policy["zeroResult"] == _ZEROING_DONE

    def trace(self, seq: int) -> HitTrace | BrokenTrace:
        try:
            if not (why := self.flaw()):
                return self._whole(seq)
        except KeyError as missing:
            why = f"it lacks `{missing.args[0]}`"
        except ValueError:
            why = "it has a damaged number"
        parties = (self.get(f"hittrace {name} phase=0", {}) for name in (_VICTIM, _ATTACKER))
        return BrokenTrace(self.line, seq, why, {row.get("objectId", "0") for row in parties})

    def _whole(self, seq: int) -> HitTrace:
        policy, context, victim = self[_POLICY], self.part("context"), self.part(_VICTIM)
        return HitTrace(
            self.line,
            seq,
            epoch=int(context["epoch"]),
            frame=int(context["frame"]),
            attacker=self.party(_ATTACKER, "sourceClass"),
            victim=self.party(_VICTIM, "victimClass"),
            attack_id=int(self.part("input")["attackId"]),
            damage=int(policy["amount"]),
            before=int(victim["hp"]),
            after=int(self.part(_VICTIM, 1)["hp"]),
            max_hp=int(victim["maxHp"]),
            action=int(policy["action"]),
            is_proven_zero=self.is_proven_zero(),
            is_claim_queued=policy["claimQueued"] == "1",
        )


_TRACES: WeakKeyDictionary[LogFile, tuple[Position, list[HitTrace | BrokenTrace]]]
_TRACES = WeakKeyDictionary()


def _read_traces(log: Log) -> list[HitTrace | BrokenTrace]:
    hits: dict[int, _Rows] = {}
    # The mark has no tag, so a search for it reads the whole log.
    for line in log.find(_ROW_MARK) if log.last_number(TRACE_TAG) else ():
        if row := _ROW.search(line.text):
            tag, head, seq, phase, subject, text = row.groups()
            if subject in ("", " subject=0", " subject=1"):
                if (rows := hits.get(int(seq))) is None:
                    rows = hits[int(seq)] = _Rows(line)
                rows.add(f"{tag} {head}{subject}{phase}", text)
    return [rows.trace(seq) for seq, rows in hits.items()]


def traces_in[T: (HitTrace, BrokenTrace)](log: Log, kind: type[T]) -> list[T]:
    """The whole traces, or the broken ones, that start in these lines."""
    note_consulted(TraceSummary)
    end = log.file.end()
    if _TRACES.get(log.file, (None,))[0] != end:
        _TRACES[log.file] = end, _read_traces(Log(log.file, end))
    traces = _TRACES[log.file][1]
    return [t for t in traces if isinstance(t, kind) and log.start < t.line.number <= log.end.lines]
