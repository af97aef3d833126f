"""Input and combat."""

from collections.abc import Iterator, Sequence
from typing import Annotated, Literal

from scenarios.declaration import (
    Count,
    Declaration,
    Distance,
    Expression,
    Limits,
    Millis,
    Name,
    Seat,
    Seats,
    Seconds,
)
from scenarios.format.step import Filming, Step
from scenarios.format.steps.evidence import ClipSeconds, FramesPerSecond
from scenarios.format.waiver import Provocation
from scenarios.game.objects import ENEMY_TYPES
from scenarios.game.pad import BUTTONS
from scenarios.game.session import DesyncField
from scenarios.suggestion import suggest

Axis = Annotated[float, Limits(-1, 1)]


def _button_mistakes(button: str) -> Iterator[tuple[str, str]]:
    if button.lower() not in BUTTONS:
        yield "button", f"unknown button {button!r}; {suggest(button, BUTTONS)}"


class Input(Step, called="input"):
    """Hold the sticks. They are relative to the camera."""

    ms: Annotated[Millis, "How long."] = 500
    lx: Annotated[Axis | None, "Left stick, to the right."] = None
    ly: Annotated[Axis | None, "Left stick, forward."] = None
    rx: Annotated[Axis | None, "Right stick, to the right."] = None
    ry: Annotated[Axis | None, "Right stick, forward."] = None


class Press(Step, called="press"):
    """Press a button."""

    button: Annotated[str, "`cross`, `circle`, `triangle`, `square`, `start`, `down` and so on."]
    ms: Annotated[Millis, "How long each press lasts."] = 80
    times: Annotated[Count, "How many presses."] = 1
    gap_ms: Annotated[Millis, "The pause between presses."] = 300

    def mistakes(self) -> Iterator[tuple[str, str]]:
        return _button_mistakes(self.button)


class Place(Step, called="place"):
    """Put a seat's own player at a point."""

    x: Annotated[float, "East."]
    y: Annotated[float, "Down."]
    z: Annotated[float, "South."]


class HitClone(Step, called="hit_clone"):
    """Deal native damage to the other seat's body in this seat's game."""

    amount: Annotated[int, Limits(1, 9999), "HP to take."] = 1
    as_: Annotated[Name | None, "Stores the reply of `kh2ctl hit`."] = None


class HitAll(Step, called="hit_all"):
    """Damage or kill each live enemy in a seat's game. A refused hit is only a warning."""

    op: Annotated[Literal["damage", "kill"], "What `kh2ctl hit` does to each."] = "damage"
    amount: Annotated[int, Limits(1), "HP to take, for `damage`."] = 1


class ClearHostEnemies(Step, called="clear_host_enemies"):
    """Kill seat 0's live enemies until no more appear. Running out of time is inconclusive."""

    timeout_ms: Annotated[Millis, Limits(0, 60000), "How long to keep at it."] = 30000
    empty_ms: Annotated[Millis, "How long the room must stay empty."] = 3000
    poll_ms: Annotated[Millis, "The pause between looks."] = 500
    as_: Annotated[Name, "What it saw goes to `<as>.json`. Nothing is stored."] = "host_cleanup"

    def mistakes(self) -> Iterator[tuple[str, str]]:
        if not 0 < self.poll_ms <= self.empty_ms < self.timeout_ms:
            yield "emptyMs", "the times must be 0 < pollMs <= emptyMs < timeoutMs"
        if self.instance != 0:
            yield "instance", "this step acts on seat 0 only; hit_all acts on any"

    def stored_names(self) -> Iterator[str]:
        return iter(())


class LowerEnemyHp(Step, called="test_enemy_hp"):
    """Lower the HP of the only living actor with an object id, by writing to its status record."""

    opt_in = "enemy_hp_write"

    object_id: Annotated[Count, "The actor's `objectId`."]
    hp: Annotated[int, Limits(1), "Its new HP, which must be below what it has."]
    as_: Annotated[Name | None, "Stores the actor, and its HP before and after."] = None

    def provokes(self) -> Provocation | None:
        """In a friend's game, the write goes past the host."""
        return Provocation("desync", self.instance, DesyncField.ENEMIES)


class FightSample(Declaration):
    """A value to note at intervals during a fight."""

    expr: Annotated[Expression, "The value."]
    every_ms: Annotated[Millis, Limits(1), "The interval."] = 1000


class FightClip(Declaration):
    """A clip that starts with a fight."""

    instance: Annotated[Seat, "The game to film."] = 0
    seconds: ClipSeconds = 5
    fps: FramesPerSecond = 10
    name: Annotated[Name, "The file is `<name>_<instance>.mp4`."] = "fight"
    background: Annotated[bool, "Leave it to `clip_wait`, and store no receipt."] = False


class Fight(Step, called="fight"):
    """Have seats chase and attack the nearest enemy. Running out of time is only a warning."""

    uses_instance = False

    instances: Annotated[Seats, "The seats that fight; none only films and samples."] = (0,)
    seconds: Annotated[Seconds, "The longest it lasts."] = 10
    reach: Annotated[Distance, "Attack from this close."] = 250
    button: Annotated[str, "The attack button."] = "cross"
    types: Annotated[Sequence[int], "The object types to attack."] = ENEMY_TYPES
    until: Annotated[Expression | None, "Fight, through empty spells, until this is true."] = None
    sample: Annotated[FightSample | None, "Stored as `<as>_samples`."] = None
    clip: Annotated[FightClip | None, "One clip."] = None
    clips: Annotated[Sequence[FightClip], "Several clips."] = ()
    as_: Annotated[Name, "Stores each seat's presses, pulses and enemy counts."] = "fight"

    def mistakes(self) -> Iterator[tuple[str, str]]:
        return _button_mistakes(self.button)

    def stored_names(self) -> Iterator[str]:
        yield self.as_
        if self.sample:
            yield f"{self.as_}_samples"

    def clips_filmed(self) -> list[Filming]:
        clips = filter(None, (self.clip, *self.clips))
        return [Filming(clip.instance, clip.seconds, clip.fps) for clip in clips]


class HpAssist(Step, called="hp_assist"):
    """Keep refilling the HP of standing players. The run is marked as assisted."""

    uses_downed_channel = True
    opt_in = "player_hp_refill"

    on: Annotated[bool, "Start or stop."] = True
    seats: Annotated[Seats, "Whom to assist."] = (0, 1)
    floor: Annotated[Count, "Refill at or under this HP."] = 12
    as_: Annotated[Name, "Stores the refills, when stopping."] = "hp_assist"

    def stored_names(self) -> Iterator[str]:
        if not self.on:
            yield self.as_
