"""What every step has in common."""

from collections.abc import Iterator
from dataclasses import KW_ONLY
from typing import Annotated, Any, ClassVar

from scenarios.declaration import Declaration, Expression, Seat, to_json
from scenarios.format.waiver import Provocation

STEPS: dict[str, type[Step]] = {}
CHECKS: dict[str, type[Check]] = {}


class Step(Declaration):
    """A step acts on the rig, unless `derives` says that it only draws on the record."""

    derives: ClassVar[bool] = False
    # Whether it is there to test the mod, as an assert or a check is.
    judges: ClassVar[bool] = False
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

    def provokes(self) -> Provocation | None:
        """The harm that it does on purpose, if any."""
        return None

    def as_written(self) -> dict[str, Any]:
        return {"do": self.do, **to_json(self)}


class Check(Step):
    """A named check. It records its finding and lets the run go on."""

    derives = judges = True
    uses_instance = False
    # Whether the game logs are all the evidence that it needs to pass.
    logs_only: ClassVar[bool] = False

    @classmethod
    def _enlist(cls) -> None:
        CHECKS[cls.called] = cls

    @property
    def do(self) -> str:
        return "check"

    def as_written(self) -> dict[str, Any]:
        return {"do": self.do, "name": self.called, **to_json(self)}


class ForeignStep(Step):
    """A user's own step, met where its code is not loaded. Its record is all that is known."""

    uses_instance = False

    written: dict[str, Any]

    @property
    def do(self) -> str:
        return str(self.written["do"])

    def stored_names(self) -> Iterator[str]:
        if isinstance(name := self.written.get("as"), str):
            yield name

    def as_written(self) -> dict[str, Any]:
        return self.written
