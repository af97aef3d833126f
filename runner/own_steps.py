"""What the users' own steps import, and the loading of their file.

Only rig.yaml can name that file; a scenario or a run never can.
"""

import inspect
from pathlib import Path

from judge.finding import Concluded, failed
from judge.own_code import UnloadableCode, execute
from runner.control.game import Game
from runner.control.tools import CommandRefused as Refused
from runner.play.stage import Stage
from runner.steps import Result, perform
from runner.steps.binding import setup_failure
from scenarios.declaration import (
    Limits,
    Millis,
    Name,
    Seat,
    Seats,
)
from scenarios.format.schema import why_not_validatable
from scenarios.format.step import CHECKS, STEPS, Step
from scenarios.game.memory import Field

__all__ = [
    "Field",
    "Game",
    "Limits",
    "Millis",
    "Name",
    "Refused",
    "Result",
    "Seat",
    "Seats",
    "Stage",
    "Step",
    "mod_failure",
    "perform",
    "setup_failure",
]

MODULE = "twoseat_own_steps"


def mod_failure(message: str) -> Concluded:
    """Raise this when the step has seen the mod do wrong."""
    return Concluded(failed(message))


def load_own_steps(path: Path) -> tuple[str, ...]:
    """Enlists the file's steps, in place of any earlier file's, and gives their names."""
    forget_own_steps()
    steps, checks = dict(STEPS), dict(CHECKS)
    try:
        execute(path, MODULE)
        if checks != CHECKS:
            raise UnloadableCode(f"{path} declares a check; put it in the file that `checks` names")
        added = {name: kind for name, kind in STEPS.items() if steps.get(name) is not kind}
        objections = [
            f"{path} declares {name!r}, {reason}"
            for name, kind in added.items()
            if (reason := _objection(kind, is_taken=name in (*steps, "check")))
        ]
        if objections:
            raise UnloadableCode("\n".join(objections))
    except UnloadableCode:
        STEPS.update(steps)
        CHECKS.update(checks)
        forget_own_steps()
        raise
    return tuple(added)


def forget_own_steps() -> None:
    for enlisted in (STEPS, CHECKS):
        for name in [name for name, kind in enlisted.items() if kind.__module__ == MODULE]:
            del enlisted[name]


def _objection(kind: type[Step], *, is_taken: bool) -> str | None:
    if is_taken:
        return (
            "which is a built-in step; delete yours to use that one, "
            "or give yours another name there and in your scenarios"
        )
    # The judge will have only its record, so nothing may follow from its class.
    if kind.derives or any(
        base.__module__ != MODULE for base in kind.__mro__[: -len(Step.__mro__)]
    ):
        return "which must extend Step itself, and act on the rig"
    if not inspect.iscoroutinefunction(perform.registry.get(kind)):
        return "but has no `async def` under @perform.register for it"
    return why_not_validatable(kind)
