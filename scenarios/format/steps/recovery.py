"""Link trouble and recovery."""

from collections.abc import Iterator, Sequence
from dataclasses import field
from typing import Annotated, Any, Literal

from scenarios.declaration import Count, Limits, Millis, Name, SavedName, Seat, Seats
from scenarios.format.step import Filming, Step
from scenarios.format.steps.sync import StatehashCheck
from scenarios.format.waiver import Provocation
from scenarios.game.session import DesyncField

PAUSE_NAME = "heartbeat_pause"
FEWEST_ENEMIES = 4
FriendSeat = Annotated[Seat, Limits(1), "The friend to put out of step."]


class AvatarStall(Step, called="avatar_stall"):
    """Suspend the host's runtime for 2 s, and move the host. The `stall` check judges it.

    It films the friend for 6 s, and writes `avatar_stall.json`.
    """

    judges = True

    def programs_needed(self) -> set[str]:
        return {"avatarctl"}

    def clips_filmed(self) -> list[Filming]:
        return [Filming(1, seconds=6, fps=12)]


class FriendHeartbeatPause(Step, called="friend_heartbeat_pause"):
    """Suspend the friend's runtime until its control lease has expired, but not its relay link.

    It needs two games, and may be played once. It stores `heartbeat_pause`. Then wait until
    `recovery_proof()['ready']`.
    """

    instance: Annotated[Seat, Limits(1, 1), "The friend."] = field(default=1, kw_only=True)
    pause_ms: Annotated[Literal[4200], "Between the lease's 4000 and the relay's 5000."] = 4200

    def stored_names(self) -> Iterator[str]:
        yield PAUSE_NAME

    def provokes(self) -> Provocation | None:
        return Provocation("exit", self.instance)


class ForcedResync(Step, called="forced_resync"):
    """Have friends reload the room and take the host's state. The `resync` check judges it.

    It waits for up to 35 s, and writes `<as>.json`.
    """

    judges = True

    instance: Annotated[Seat, Limits(0, 0), "The host."] = field(default=0, kw_only=True)
    slot: Annotated[Literal["all", "1", "2", 1, 2], "The friend; `all` is both."] = "all"
    as_: Annotated[Name, "Stores `{queue, audit}`."] = "forced_resync"

    @property
    def slots(self) -> Sequence[int]:
        return (1, 2) if self.slot == "all" else (int(self.slot),)


class NativeEnemyCensus(Step, called="native_enemy_census"):
    """Read the enemies from the game's own list of actors, and compare them with the mod's rows.

    It is inconclusive unless each reading passes the `census` check. It writes `<as>.json`.
    """

    uses_instance = False

    instances: Annotated[Seats | None, Limits(1), "The seats to read; all if left out."] = None
    samples: Annotated[int, Limits(1, 3), "How many readings of each."] = 3
    interval_ms: Annotated[Millis, Limits(0, 5000), "The time between two."] = 1500
    as_: Annotated[Name, "Stores `{complete, snapshots}`."] = "native_enemy_census"


class ForcedResyncEvidence(Step, called="forced_resync_evidence"):
    """Hold a resync to state hashes and a census taken after it, by the `resync-evidence` check.

    It replaces `audit` in the stored resync, and in its file.
    """

    judges = True
    uses_instance = False

    statehash: Annotated[SavedName, "The `as` of a `statehash_check` with two samples."]
    census: Annotated[SavedName, "The `as` of a later `native_enemy_census` with two samples."]
    from_: Annotated[SavedName, "The `as` of the `forced_resync`."] = "forced_resync"
    outsiders: Annotated[Seats, "The friends that were not resynced."] = ()


class ProgressHashControl(StatehashCheck, called="progress_hash_control"):
    """Flip a chest flag on a friend, and flip it back. The `desync-noticed` check judges it.

    The friend must have applied the host's progress, and not be in the Garden of Assemblage.
    It stores what `statehash_check` does, with `control`, and writes `<as>_control.json`.
    """

    uses_instance = True

    instance: FriendSeat = field(default=1, kw_only=True)

    def provokes(self) -> Provocation | None:
        return Provocation("desync", self.instance, DesyncField.PROGRESS)

    def mistakes(self) -> Iterator[tuple[str, str]]:
        if self.expected_fields not in (0, DesyncField.PROGRESS):
            yield "expectedFields", "is always 4 here"
        if self.control_instance not in (StatehashCheck.control_instance, self.instance):
            yield "controlInstance", "is always `instance` here"
        yield from self.comparison(self.control_peer).mistakes()

    def comparison(self, peer: str) -> StatehashCheck:
        """`peer` is the seat's name at the relay, unless `controlPeer` gives another."""
        fields: dict[str, Any] = vars(self) | {"control_instance": self.instance}
        if self.control_peer == StatehashCheck.control_peer:
            fields["control_peer"] = peer
        fields["expected_fields"] = int(DesyncField.PROGRESS)
        return StatehashCheck(**fields)


class EnemyHashControl(Step, called="enemy_hash_control"):
    """Kill an enemy on the host with its HP locked on a friend. `desync-noticed` judges it.

    The seats must first agree on 4 enemies, which it stores as `<as>_baseline`. It unlocks the HP
    afterwards, and writes `<as>_control.json`.
    """

    judges = True

    instance: FriendSeat = field(default=1, kw_only=True)
    object_id: Annotated[Count | None, "The kind of enemy; any if left out."] = None
    as_: Annotated[Name, "Stores what `statehash_check` does, with `control`."] = "enemy_negative"

    def stored_names(self) -> Iterator[str]:
        yield from (self.as_, self.baseline_name)

    def provokes(self) -> Provocation | None:
        """The same report may tell of progress that lags."""
        return Provocation("desync", self.instance, DesyncField.ENEMIES | DesyncField.PROGRESS)

    @property
    def baseline_name(self) -> str:
        return f"{self.as_}_baseline"

    @property
    def baseline(self) -> StatehashCheck:
        return StatehashCheck(min_enemies=FEWEST_ENEMIES)

    def comparison(self, peer: str) -> StatehashCheck:
        return StatehashCheck(
            consecutive_samples=2,
            expected_fields=int(DesyncField.ENEMIES),
            allow_other_fields=True,
            control_instance=self.instance,
            control_peer=peer,
        )
