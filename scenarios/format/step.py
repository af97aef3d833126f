"""What every step has in common."""

from collections.abc import Iterator, Mapping
from dataclasses import KW_ONLY
from typing import Annotated, Any, ClassVar, NamedTuple

from scenarios.declaration import (
    Declaration,
    Expression,
    Role,
    Scalar,
    Seat,
    declared_fields,
    parts,
    to_json,
)
from scenarios.format.waiver import Provocation

USUAL_FPS = 30

STEPS: dict[str, type[Step]] = {}
CHECKS: dict[str, type[Check]] = {}


class Filming(NamedTuple):
    seat: int
    seconds: float
    fps: int = USUAL_FPS


class Step(Declaration):
    """One step of a scenario. Its traits say what kind it is: ask them, and not its class."""

    # Whether it only draws on the record. Any other step acts on the rig.
    derives: ClassVar[bool] = False
    # Whether it is there to test the mod, as an assert or a check is.
    judges: ClassVar[bool] = False
    # Whether the steps after it are left out if it does not hold.
    stops_on_failure: ClassVar[bool] = True
    # Whether its failure can come from where the seats stand or what is in their room.
    depends_on_play: ClassVar[bool] = True
    # Whether an earlier setback, such as a bot that gave up, can excuse its failure.
    may_be_excused: ClassVar[bool] = True
    # Whether it starts the next seat's game.
    launches_game: ClassVar[bool] = False
    # Whether it may be played side by side with its neighbours that also may.
    may_overlap: ClassVar[bool] = False
    # Whether `stored_names` is all that it puts in `saved`.
    stores_known_names: ClassVar[bool] = True
    # Whether `instance` names a game that must be running by then.
    uses_instance: ClassVar[bool] = True
    # Whether it reads the downed channel, whose layout a boot then checks.
    uses_downed_channel: ClassVar[bool] = False
    # The entry that the scenario's `testOnly` list must have.
    opt_in: ClassVar[str] = ""

    _: KW_ONLY
    instance: Annotated[Seat, "The game to act on, counted from 0 in launch order."] = 0
    skip_if: Annotated[Expression | None, "Skip the step when this is true."] = None
    setup: Annotated[bool, "A failure here is inconclusive, not the mod's fault."] = False
    note: Annotated[Any, "A remark for readers."] = ""

    def __init_subclass__(cls, called: str = "") -> None:
        super().__init_subclass__(called)
        if called:
            cls._enlist()

    @classmethod
    def _enlist(cls) -> None:
        STEPS[cls.called] = cls

    @property
    def do(self) -> str:
        return self.called

    def stored_names(self) -> Iterator[str]:
        """The entries that it puts in `saved`."""
        if name := getattr(self, "as_", None):
            yield name

    @property
    def main_expression(self) -> str:
        """The expression that it asserts, waits for or saves. Empty for any other step."""
        return ""

    @property
    def named_window(self) -> str | None:
        """The window that it is about."""
        return getattr(self, "window", None)

    @property
    def may_fall_short(self) -> bool:
        """Whether it still passes when its seat does not get where it was sent."""
        return False

    @property
    def observes_moment(self) -> str | None:
        """The name under which it records every seat's scene."""
        return None

    @property
    def records_scenes(self) -> bool:
        return bool(self.observes_moment or self.closes_window)

    @property
    def opens_segment(self) -> str | None:
        """After a failure, the run goes on at the next step that opens one."""
        return None

    @property
    def opens_window(self) -> str | None:
        return None

    @property
    def closes_window(self) -> str | None:
        return None

    @property
    def plays_route(self) -> str | None:
        """The route file that must be loaded with the scenario."""
        return None

    @property
    def added_env(self) -> Mapping[str, Scalar]:
        """The variables that it gives to the program that it starts."""
        return {}

    def programs_needed(self) -> set[str]:
        """Those of `relay`, `runtime` and `avatarctl` that the rig must have."""
        expressions = (value for _, value, notes in parts(self) if Role.EXPRESSION in notes)
        return {"avatarctl"} if any("bridge(" in source for source in expressions) else set()

    def ports_needed(self) -> list[int]:
        """The UDP ports that must be free."""
        return []

    def clips_filmed(self) -> list[Filming]:
        return []

    def provokes(self) -> Provocation | None:
        """The harm that it does on purpose, if any."""
        return None

    def as_written(self) -> dict[str, Any]:
        return {"do": self.do, **to_json(self)}


class Check(Step):
    """A named check. It records its finding and lets the run go on."""

    derives = judges = True
    stops_on_failure = uses_instance = False
    # Whether the game logs are all the evidence that it needs to pass.
    logs_only: ClassVar[bool] = False

    @classmethod
    def _enlist(cls) -> None:
        taken = CHECKS.get(cls.called)
        is_reloaded = taken and taken.is_own() and taken.__name__ == cls.__name__
        if taken and not is_reloaded:
            raise ValueError(f"there is already a check called {cls.called!r}")
        CHECKS[cls.called] = cls

    @classmethod
    def required_keys(cls) -> list[str]:
        """With any, it can only be written out as a step, and not asked for by name."""
        return [field.key for field in declared_fields(cls) if field.required]

    @classmethod
    def is_own(cls) -> bool:
        """Whether a user declared it."""
        return not cls.__module__.startswith(f"{__package__}.")

    @property
    def do(self) -> str:
        return "check"

    def as_written(self) -> dict[str, Any]:
        return {"do": self.do, "name": self.called, **to_json(self)}


class ForeignStep(Step):
    """A user's own step, met where its code is not loaded. Its record is all that is known."""

    uses_instance = stores_known_names = False

    written: dict[str, Any]

    @property
    def do(self) -> str:
        return str(self.written["do"])

    def stored_names(self) -> Iterator[str]:
        if isinstance(name := self.written.get("as"), str):
            yield name

    def as_written(self) -> dict[str, Any]:
        return self.written


class ForeignCheck(Check):
    """A user's own check, met where its code is not loaded."""

    written: dict[str, Any]

    def as_written(self) -> dict[str, Any]:
        return self.written


def own_check_names() -> list[str]:
    return [name for name, kind in CHECKS.items() if kind.is_own()]
