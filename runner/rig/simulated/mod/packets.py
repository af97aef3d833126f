"""What seats send each other. Poses and enemy streams may be lost; the rest is reliable."""

from typing import NamedTuple

from runner.rig.simulated.game.actors import Stance
from runner.rig.simulated.mod.difficulty import Difficulty
from scenarios.game.places import Location

HOST = 0
SLOTS = (0, 1, 2)
RESYNC_SECONDS = 30


class Seat(NamedTuple):
    """A verified member of the session. The relay stamps it on everything that member sends."""

    slot: int
    connection: int
    profile: int
    session: str = ""
    is_returning: bool = False  # its control lease had expired

    @property
    def delivery(self) -> int:
        return 2 * self.connection


class Roster(NamedTuple):
    seats: tuple[Seat, ...]


class Pose(NamedTuple):
    frame: int
    room: tuple[int, int]
    stance: Stance
    hp: int
    episode: int  # nonzero while down
    epoch: int
    in_event: bool


class Announcement(NamedTuple):
    epoch: int
    location: Location
    challenge: int  # zero without a barrier
    difficulty: Difficulty


class Arrival(NamedTuple):
    epoch: int
    location: Location


class AdmissionAck(NamedTuple):
    epoch: int
    location: Location
    challenge: int


class Progress(NamedTuple):
    version: int
    data: bytes


class CensusRow(NamedTuple):
    net_id: int
    spawn: int
    hp: int
    max_hp: int


class Census(NamedTuple):
    epoch: int
    rows: tuple[CensusRow, ...]


class EnemyPose(NamedTuple):
    spawn: int
    stance: Stance
    target_slot: int | None


class EnemyStream(NamedTuple):
    epoch: int
    frame: int
    poses: list[EnemyPose]


class HitClaim(NamedTuple):
    seq: int
    epoch: int
    net_id: int
    object_id: int
    attack_id: int
    damage: int


class StateHashPacket(NamedTuple):
    epoch: int
    location: Location
    enemies: int
    progress: int


class MissionEnd(NamedTuple):
    epoch: int


class RevivePacket(NamedTuple):
    slot: int
    episode: int


class Authority(NamedTuple):
    seq: int
    epoch: int
    slot_mask: int
    mode: int


class RemoteHitPacket(NamedTuple):
    slot: int
    seq: int
    epoch: int
    object_id: int
    attack_id: int
    damage: int


class ResyncOrder(NamedTuple):
    host: int  # its connection
    request: int
    targets: tuple[Seat, ...]
    is_for_a_return: bool
    generation: int
    announcement: Announcement
    progress: Progress
    enemies: int
    cut: int
    digest: str

    @property
    def key(self) -> str:
        """As log lines name the request."""
        return f"session={self.targets[0].session} host={self.host} request={self.request}"


class ResyncAckPacket(NamedTuple):
    request: int


class ResyncEnd(NamedTuple):
    fields: str  # as the relay and the host's runtime both log them


UNRELIABLE = (Pose, EnemyStream)
