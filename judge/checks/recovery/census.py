"""The `census` check: whether readings of the game's own list of actors can be trusted."""

from bisect import bisect_right
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from operator import itemgetter
from typing import Any

from judge.checks.recovery.played import PlayedStep, fields_as_logged, last_played
from judge.checks.rules import Objections, each, precondition, rules_of, summary
from judge.evidence.lines.grammar import latest, stream
from judge.evidence.lines.readiness import NativeRow, WholeStateHash
from judge.evidence.lines.sync import FriendArrived, HostArrived
from judge.evidence.log import Log, Position
from judge.evidence.model import Evidence, seat_name
from judge.finding import Cause, Finding, inconclusive, passed
from scenarios.format.checks import CensusComplete
from scenarios.format.steps.recovery import NativeEnemyCensus
from scenarios.game import log_marks
from scenarios.game.actor_list import MOST_ACTORS, follow_link
from scenarios.game.objects import address_of, is_live_enemy

LOADING = (log_marks.LOAD_COMPLETE, log_marks.FOLLOW_QUEUED, log_marks.FOLLOW_ISSUED, "Warp: ")


@dataclass(frozen=True)
class CensusReading:
    """One seat's actors, with a look at the list before they were read and another after."""

    evidence: Evidence
    seat: int
    seen: Mapping[str, Any]

    def log(self, look: str = "after") -> Log:
        """As far as it had got at that look."""
        log = self.evidence.game_log(self.seat)
        marks = self.evidence.marks.get(log.name, ())
        count = bisect_right(marks, self.seen[look]["t"], key=itemgetter(1))
        return log.until(Position(marks[count - 1][0] if count else 0))

    def arrival(self, look: str = "after") -> HostArrived | FriendArrived | None:
        log = self.log(look)
        hosts = log.last_number(log_marks.HOST_ARRIVED) > log.last_number(log_marks.FRIEND_ARRIVED)
        return latest(log, HostArrived) if hosts else latest(log, FriendArrived)

    @property
    def has_settled(self) -> bool:
        arrival = self.arrival()
        return bool(arrival and arrival.line.number > max(map(self.log().last_number, LOADING)))

    @property
    def state_hash(self) -> WholeStateHash | None:
        return latest(self.log(), WholeStateHash)

    @property
    def rows(self) -> list[NativeRow]:
        """Those of that hash. They may have been written just after the look."""
        if not (last := self.state_hash):
            return []
        rows = stream(self.evidence.game_log(self.seat).after(last.line.number), NativeRow)
        return [row for row in rows if (row.epoch, row.frame) == (last.epoch, last.frame)]

    @property
    def enemies(self) -> list[dict[str, int]]:
        keys = ("objectId", "objectType", "hp", "maxHp")
        living = filter(is_live_enemy, self.seen["actors"])
        return [{"address": address_of(a)} | {key: a[key] for key in keys} for a in living]

    @property
    def is_comparable(self) -> bool:
        """Whether the last hash is of this stay in the room, and has all of its rows."""
        arrival, last, rows = self.arrival(), self.state_hash, self.rows
        return bool(
            arrival
            and last
            and last.line.number > arrival.line.number
            and (last.epoch, last.location) == (arrival.epoch, arrival.location)
            and (last.observed, last.count) == (len(rows), sum(row.hp > 0 for row in rows))
        )

    def doubt(self, why: str, cause: Cause = Cause.EVIDENCE) -> Finding:
        message = f"the {seat_name(self.seat)}'s census is incomplete: {why}"
        return inconclusive(message, cause, at=self.seen["after"]["t"])

    def describe(self) -> dict[str, Any]:
        objections = each(rules_of(CensusComplete), lambda rule: rule.apply(self))
        errors = [objection.message for objection in objections]
        arrival, last = self.arrival(), self.state_hash
        native = {enemy["address"] for enemy in self.enemies}
        logged = {row.actor for row in self.rows if row.hp > 0}
        differences = {
            "nativeLivingAbsentFromLatestHash": sorted(native - logged),
            "publishedRowsAbsentFromNativeList": sorted(logged - native),
        }
        return {
            "complete": not errors,
            "errors": errors,
            "after": self.seen["after"],
            "livingCombatRows": self.enemies,
            "logsAfter": {
                "arrival": arrival and fields_as_logged(arrival.line),
                "hash": last and fields_as_logged(last.line),
                "nativeRows": [fields_as_logged(row.line) for row in self.rows],
                "hashAfterLatestArrival": bool(
                    arrival and last and last.line.number > arrival.line.number
                ),
                "arrivalAfterLifecycle": self.has_settled,
            },
            "comparison": {"nativeLivingCount": len(native), "comparisonValid": self.is_comparable}
            | (differences if self.is_comparable else {}),
        }


def snapshots_of(census: PlayedStep[NativeEnemyCensus]) -> list[list[CensusReading]]:
    return [
        [CensusReading(census.evidence, int(seat), seen) for seat, seen in snapshot.items()]
        for snapshot in census.observed
    ]


def _readings(check: CensusComplete, evidence: Evidence) -> Iterator[CensusReading]:
    for snapshot in snapshots_of(last_played(evidence, NativeEnemyCensus)):
        yield from snapshot


@precondition(_readings, CensusComplete)
def entities_are_the_games_own_list(reading: CensusReading) -> Objections:
    """`kh2ctl entities` gives 1 to 255 actors: those that the game links from head to tail."""
    listed, look = [address_of(actor) for actor in reading.seen["actors"]], reading.seen["before"]
    links = (follow_link(link, look["table"]) for link, *_ in look["pointers"])
    if not 0 < len(set(listed)) == len(listed) <= MOST_ACTORS:
        yield reading.doubt(f"kh2ctl lists {len(listed)} actors, at {len(set(listed))} addresses")
    elif [look["head"], *links] != [*listed, 0] or look["tail"] != listed[-1]:
        yield reading.doubt("the actors that kh2ctl lists are not those that the game links")


@precondition(_readings, CensusComplete)
def list_held_still(reading: CensusReading) -> Objections:
    """Before and after, play is safe, with the same room, links, pointers and spawn cache."""
    before, after = reading.seen["before"], reading.seen["after"]
    if not (before["safe"] and after["safe"]):
        yield reading.doubt("the game was loading, frozen, or in a menu or an event", Cause.SETUP)
    if changed := [key for key in before if key != "t" and before[key] != after[key]]:
        yield reading.doubt(f"its {', '.join(changed)} changed while it was read")
    if after["spawnCache"] is None:
        yield reading.doubt("the spawn cache is at none of its four places")


@precondition(_readings, CensusComplete)
def seat_had_arrived(reading: CensusReading) -> Objections:
    """The last arrival came before the reading, names this room, and no load has begun since."""
    arrival = reading.arrival()
    if not arrival or arrival != reading.arrival("before") or not reading.has_settled:
        yield reading.doubt("it had not arrived since its last load", Cause.SETUP)
    elif list(arrival.location) != reading.seen["after"]["location"]:
        yield reading.doubt(f"it has left {list(arrival.location)}, where it arrived", Cause.SETUP)


@summary(CensusComplete)
def _(check: CensusComplete, evidence: Evidence) -> Finding:
    """These are also the rules of the `native_enemy_census` step. They never blame the mod."""
    return passed("every reading is complete")
