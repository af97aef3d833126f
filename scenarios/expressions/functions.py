"""The functions that expressions can call."""

from typing import Annotated, Any

from scenarios.declaration import Declaration, Seat, WindowName, declared_fields, unwrap
from scenarios.expressions.errors import ExpressionError
from scenarios.expressions.spelling import show
from scenarios.game.objects import HALL_SECOND_WAVE_ID, SORA

FUNCTIONS: dict[str, type[Function]] = {}
UNSUPPORTED_FUNCTIONS = ("chests",)
# For each type of parameter: the types that it takes, and how to ask for them.
ACCEPTED: dict[Any, tuple[tuple[type, ...], str]] = {
    str: ((str,), "text"),
    int: ((int,), "a whole number"),
    float: ((int, float), "a number"),
}

Index = Annotated[Seat, "The seat."]
Kind = Annotated[str, "`u8`, `u16`, `i16`, `u32`, `i32`, `f32` or `u64`."]
InWindow = Annotated[WindowName | None, "Look only at lines logged in this window so far."]


class Function(Declaration):
    """One call. The fields are its parameters."""

    def __init_subclass__(cls, called: str) -> None:
        super().__init_subclass__(called)
        FUNCTIONS[called] = cls

    def refuse_wrong_types(self) -> None:
        """Otherwise `pos(0)` would look for an actor named 0, and blame the mod for having none."""
        parameters = declared_fields(type(self))
        for field in parameters:
            given, accepted = getattr(self, field.name), ACCEPTED.get(unwrap(field.hint)[0])
            if accepted and given is not field.default and not isinstance(given, accepted[0]):
                names = [parameter.name for parameter in parameters]
                is_seat = isinstance(given, int) and "index" in names
                raise ExpressionError(
                    f"the {field.name} of {self.called}({', '.join(names)}) is {accepted[1]}, not "
                    f"{show(given)}" + (f"; for a seat, write index={given}" if is_seat else "")
                )


class Peek(Function, called="peek"):
    """A value in the game's memory: a number, or for `u64` text such as `'0x1A2B'`."""

    rva: Annotated[int | str, "The offset from the module base."]
    kind: Kind = "u32"
    index: Index = 0


class PeekAt(Function, called="peek_at"):
    """The same as `peek`, at an absolute address."""

    address: Annotated[int | str, "A number, or hex text."]
    kind: Kind = "u32"
    index: Index = 0


class Room(Function, called="room"):
    """The tuple `(world, room)`."""

    index: Index = 0


class LocationOf(Function, called="location"):
    """The list `[world, room, door, map, btl, evt]`. It changes when a load is requested."""

    index: Index = 0


class MissionOf(Function, called="mission"):
    """The room's mission, or None: `{name, file, flags, result, counters, gauges, timer}`.

    `flags` is 1 while it runs, and has the bits 0x14 once it is over. A `result` of 2 is a failure.
    The three `counters` and three `gauges` are each `{flags, max, value}`. `timer` is
    `{value, state, mode}`; it runs in state 2, and counts down in mode 1.
    """

    index: Index = 0


class Actors(Function, called="actors"):
    """The actors, as `kh2ctl entities` lists them."""

    index: Index = 0


class ActorNamed(Function, called="actor"):
    """The first actor with this name. If there is none, the step fails."""

    name: str
    index: Index = 0


class Pos(Function, called="pos"):
    """The tuple `(x, y, z)` of the first actor with this name."""

    name: str = SORA.name
    index: Index = 0


class Me(Function, called="me"):
    """The seat's own player, as an actor. If there is none, the step fails."""

    index: Index = 0


class Clone(Function, called="clone"):
    """The other seat's body in this seat's game, as an actor. If there is none, the step fails."""

    index: Index = 0


class OwnHp(Function, called="hp"):
    """The HP of the seat's own player."""

    index: Index = 0


class Enemies(Function, called="enemies"):
    """The bosses and mobs, dead ones and field objects included."""

    index: Index = 0


class EnemyHps(Function, called="enemy_hps"):
    """A sorted list of `(name, hp)`, one for each live enemy."""

    index: Index = 0


class EnemyClear(Function, called="enemy_clear"):
    """Whether both seats share a room, with the host's live enemies this far from both."""

    distance: float


class Dist(Function, called="dist"):
    """The distance between two points, each a list of numbers or an actor's `position`."""

    a: Any
    b: Any


class LogCount(Function, called="log_count"):
    """The number of lines in a game's log that hold this text."""

    pattern: str
    index: Index = 0
    window: InWindow = None


class LogMatches(Function, called="log_matches"):
    """A dict of the named groups for each match of a regular expression in a game's log."""

    pattern: str
    index: Index = 0
    window: InWindow = None


class RuntimeLog(Function, called="runtime_log"):
    """The output of a seat's runtime so far."""

    index: Index = 0


class Bridge(Function, called="bridge"):
    """The reply of `avatarctl peek`: `localFramesPerSecond`, `local`, `puppet0` and `puppet1`."""

    index: Index = 0
    seconds: Annotated[float, "How long to count frames for."] = 0.5


Recording = Annotated[Any, "What a `record` step stored."]
Owner = Annotated[Seat, "The seat whose player moves."]
Viewer = Annotated[Seat, "The seat that shows it as a puppet."]


class RecordingRows(Function, called="recording_rows"):
    """Also written `REC.rows`. A tuple for each actor and sample of the recording so far.

    A tuple is `(t, instance, room, head, address, name, type, x, y, z)`, where `head` is the
    address of that sample's first actor.
    """

    rec: Recording


class RecordingHeads(Function, called="recording_heads"):
    """Also written `REC.heads`. The latest `head` of each seat in the recording."""

    rec: Recording


RECORDING_ATTRIBUTES = {"rows": RecordingRows.called, "heads": RecordingHeads.called}


class PuppetError(Function, called="puppet_error"):
    """How far the viewer's best-tracking actor strays from the owner's recent path.

    Gives `{ok, actor, n, mean, p95, max, lagMs, ownerTravel}` over the recording so far, or with
    under 10 samples `{ok: False, why}`.
    """

    rec: Recording
    owner: Owner
    viewer: Viewer
    window: Annotated[float, "The seconds of the owner's path that each sample is held to."] = 0.5


class JitterStats(Function, called="jitter_stats"):
    """`{steps, sameRoomMinutes, pops, worstExcess}` of a puppet. With no steps it is inconclusive.

    A pop is a move over 30 units longer than the owner's longest in the last second.
    """

    rec: Recording
    owner: Owner
    viewer: Viewer
    actor: Annotated[str, "The puppet: `name@address` as `puppet_error` gives it, or a name."]
    settle: Annotated[float, "The seconds to leave out after the seats meet in a room."] = 1.5


class DownedWaveOrder(Function, called="downed_wave_order"):
    """Whether both seats knew of one forced down before a wave began, and that down then ended.

    Gives `{ok, why, episode, episodes, downed, seats, ended, episodeSeen, waveStarted,
    triggeredFirst}`.
    """

    downed: Annotated[Seat, "The seat that was downed: 0 or 1."]
    marker: Annotated[str, "Each log is read from its first line with this text."]
    wave_object: Annotated[int, "The `objectId` of the wave's enemies."] = HALL_SECOND_WAVE_ID


class RecoveryProof(Function, called="recovery_proof"):
    """Whether the friend is back since `friend_heartbeat_pause`, by `heartbeat-recovery`'s rules.

    Gives `{ready: False, missing, rule}`, then `{ready: True, location, session, request, epoch}`.
    """


class PauseRelay(Function, called="pause_relay"):
    """`{ok, timeouts}`: whether the relay has kept the friend since `friend_heartbeat_pause`."""


class Exists(Function, called="exists"):
    """Whether a path exists, from the mod checkout."""

    path: Any
