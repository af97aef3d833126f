"""Route files, which a `pilot` step plays."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, field
from typing import Annotated, Any

from scenarios.declaration import Count, Declaration, Distance, Limits, Millis, Seconds, to_json
from scenarios.format.route_keys import ACTIONS, RAW_KEYS, unknown_keys
from scenarios.game.memory import THORN_REACTIONS

ROUTE_STEPS: dict[str, type[RouteStep]] = {}
Point = tuple[float, float]
Advance = Annotated[bool, "Confirm through events on the way."]
Keys = Annotated[Sequence[str], Limits(1)]
Share = Annotated[float, Limits(0, 1)]


class RouteStep(Declaration):
    _: KW_ONLY
    timeout_sec: Annotated[Seconds, "The pilot is stuck after this long."] = 60
    clip: Annotated[float | None, Limits(0.1, 30), "Seconds to film from the step's start."] = None
    name: Annotated[str, "Names its picture or clip."] = ""
    note: Annotated[Any, "A remark for readers."] = ""
    description: Annotated[Any, "A remark for readers."] = ""

    def __init_subclass__(cls, called: str) -> None:
        super().__init_subclass__(called)
        ROUTE_STEPS[called] = cls

    @property
    def named_keys(self) -> Sequence[str]:
        return ()

    def as_written(self) -> dict[str, Any]:
        return {"do": self.called, **to_json(self)}


class Walk(RouteStep, called="walk"):
    """Walk to a point."""

    to: Annotated[Point, "The point, as [x, z]."]
    tol: Annotated[Distance, "How close is close enough."] = 80
    advance: Advance = True


class Door(RouteStep, called="door"):
    """Walk at a point until the room changes."""

    to: Annotated[Point, "A point beyond the door, as [x, z]."]
    room: Annotated[tuple[int, int], "The room behind it, as [world, room]."]
    push: Annotated[Point, "Added to `to` once that is within 60 units."] = (0, 0)
    advance: Advance = True
    settle: Annotated[bool, "Then wait for 2 s of free play."] = True
    settle_sec: Annotated[Seconds, "The limit on that wait."] = 300
    menus: Annotated[
        Mapping[str, Sequence[str]], "For a menu id, keys to tap once it has been open for 3 s."
    ] = field(default_factory=dict)

    @property
    def named_keys(self) -> Sequence[str]:
        return [key for keys in self.menus.values() for key in keys]

    def mistakes(self) -> Iterator[tuple[str, str]]:
        for menu in self.menus:
            if not (menu.isascii() and menu.isdigit()):
                yield "menus", f"{menu!r} is not a menu id in decimal"


class Hold(RouteStep, called="hold"):
    """Hold keys together."""

    keys: Annotated[Sequence[str], "The keys. With none, the step is a wait."]
    ms: Annotated[Millis, "How long."] = 500

    @property
    def named_keys(self) -> Sequence[str]:
        return self.keys


class Tap(RouteStep, called="press"):
    """Tap a key."""

    key: Annotated[str, "The key."] = "confirm"
    times: Annotated[Count, "How many taps."] = 1
    ms: Annotated[Millis, "How long each lasts."] = 90
    gap_ms: Annotated[Millis, "The pause after each."] = 400

    @property
    def named_keys(self) -> Sequence[str]:
        return [self.key]


class React(RouteStep, called="react"):
    """Take a reaction command once it is offered in free play, then wait for 2 s of free play."""

    code: Annotated[int, Limits(1, 65535), "The reaction command's id."]
    advance: Advance = True


class Dialog(RouteStep, called="dialog"):
    """Confirm through events until play is free."""

    calm_sec: Annotated[Seconds, "How long it must stay free."] = 2


class Skip(RouteStep, called="skip"):
    """Wait for an event, then tap `start`, `down` and `confirm` to skip it."""


class WaitRoom(RouteStep, called="wait_room"):
    """Wait for free play in a room."""

    room: Annotated[tuple[int, int], "The room, as [world, room]."]
    advance: Advance = True


class Heal(Declaration):
    """How the pilot heals in a fight."""

    keys: Annotated[Keys, "The keys to tap, in order."]
    below: Annotated[Share, "Heal under this share of full HP."] = 0.5
    max: Annotated[Count, "The most times in one fight."] = 3


class Battle(RouteStep, called="fight"):
    """Lock on, attack in threes and take reaction commands, until the room is clear or left.

    Twilight Thorn counts as an enemy here, and nowhere else.
    """

    reach: Annotated[Distance, "Attack from this close."] = 220
    clear_sec: Annotated[Seconds, "It ends after this much free play without enemies."] = 3
    low_hp: Annotated[Share, "Back off after each hit under this share of full HP."] = 0.35
    pinned_drop: Annotated[Share, "Back off after losing this share of full HP in 2 s."] = 0.3
    escape: Annotated[bool, "Whether to back off at all."] = True
    react_gap_sec: Annotated[Seconds, "The least time between reaction commands."] = 0.8
    downed_sec: Annotated[Seconds, "Stuck after lying down this long."] = 60
    retries: Annotated[Count, "How many game overs this fight may continue from."] = 2
    retry_from: Annotated[
        Count | None, "The route step to resume at, if Continue leads to another room."
    ] = None
    heal: Annotated[Heal | None, "Heal when hurt."] = None
    guard: Annotated[
        str | bool | None,
        "The key to hold after attacking, if 5% of full HP went in 2 s. `false` or `null` is off.",
    ] = "guard"
    dismiss_combo_tutorial: Annotated[bool, "Confirm the help box that a first hit opens."] = False
    event_reactions: Annotated[
        Sequence[Annotated[int, Limits(min(THORN_REACTIONS), max(THORN_REACTIONS))]],
        "Twilight Thorn's reaction commands to take during events, where it otherwise confirms.",
    ] = ()
    blocked_thorn_probe: Annotated[
        bool, "Jump and attack when blocked just out of reach of Twilight Thorn."
    ] = False

    @property
    def guard_keys(self) -> Sequence[str]:
        return [self.guard] if isinstance(self.guard, str) else []

    @property
    def named_keys(self) -> Sequence[str]:
        return [*self.guard_keys, *(self.heal.keys if self.heal else ())]

    def mistakes(self) -> Iterator[tuple[str, str]]:
        if self.guard is True:
            yield "guard", "must be a key's name, or false; leave it out to guard with Square"


class Still(RouteStep, called="capture"):
    """Take a picture, `<name>.png`."""


class Film(RouteStep, called="clip"):
    """Only start the filming that `clip` asks for."""

    def mistakes(self) -> Iterator[tuple[str, str]]:
        if self.clip is None:
            yield "clip", "is missing; it gives the seconds to film"


class Stop(RouteStep, called="stop"):
    """End the route here, as a success."""


class Route(Declaration):
    """A way through the game."""

    steps: Annotated[Sequence[Any], Limits(1), "The route steps, in order."]
    retries: Annotated[Count, "How many game overs the whole route may continue from."] = 3
    keys: Annotated[Mapping[str, str], "Maps actions to raw key names."] = field(
        default_factory=dict
    )
    name: Annotated[str, "A remark for readers."] = ""
    description: Annotated[Any, "A remark for readers."] = ""
    note: Annotated[Any, "A remark for readers."] = ""

    def mistakes(self) -> Iterator[tuple[str, str]]:
        yield from (("keys", reason) for reason in unknown_keys(self.keys.values(), RAW_KEYS))
        for number, leg in enumerate(self.steps):
            reasons = list(unknown_keys(leg.named_keys, (*ACTIONS, *self.keys, *RAW_KEYS)))
            if isinstance(leg, Battle) and (leg.retry_from or 0) >= len(self.steps):
                reasons.append("retryFrom is past the end of the route")
            yield from (("steps", f"step {number} ({leg.called}): {why}") for why in reasons)
