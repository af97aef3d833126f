"""What the users' own steps import, and the loading of their file.

Only rig.yaml can name that file; a scenario or a run never can.
"""

import importlib.util
import inspect
import sys
import traceback
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, get_args, get_origin

from judge.finding import Concluded, failed
from runner.control.game import Game
from runner.control.tools import CommandRefused as Refused
from runner.play.stage import Stage
from runner.rig.interface import RigUnavailable
from runner.steps import Result, perform
from runner.steps.binding import setup_failure
from scenarios.declaration import (
    Limits,
    Millis,
    Name,
    Seat,
    Seats,
    declared_fields,
    is_declaration,
    is_union,
    unwrap,
)
from scenarios.format.schema import JSON_TYPES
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
        _execute(path)
        if checks != CHECKS:
            raise RigUnavailable(f"{path} declares a check; the judge runs no code but its own")
        added = {name: kind for name, kind in STEPS.items() if steps.get(name) is not kind}
        objections = [
            f"{path} declares {name!r}, {reason}"
            for name, kind in added.items()
            if (reason := _objection(kind, is_taken=name in (*steps, "check")))
        ]
        if objections:
            raise RigUnavailable("\n".join(objections))
    except RigUnavailable:
        STEPS.update(steps)
        CHECKS.update(checks)
        forget_own_steps()
        raise
    return tuple(added)


def forget_own_steps() -> None:
    for enlisted in (STEPS, CHECKS):
        for name in [name for name, kind in enlisted.items() if kind.__module__ == MODULE]:
            del enlisted[name]


def _execute(path: Path) -> None:
    spec = importlib.util.spec_from_file_location(MODULE, path)
    if not (spec and spec.loader and path.is_file()):
        raise RigUnavailable(f"{path}, named by `steps` in rig.yaml, is not a Python file")
    sys.modules[MODULE] = module = importlib.util.module_from_spec(spec)
    try:
        spec.loader.exec_module(module)
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [f", line {frame.lineno}," for frame in frames if frame.filename == spec.origin]
        where = f"{path}{lines[-1] if lines else ''}"
        raise RigUnavailable(f"{where} cannot be loaded: {type(error).__name__}: {error}") from None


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
    if any(isinstance(field.hint, str) for field in declared_fields(kind)):
        return "whose annotations are text; remove `from __future__ import annotations`"
    for field in declared_fields(kind):
        if not _is_plain(field.hint):
            allowed = "use int, float, str, bool, Literal, Sequence or Mapping"
            return f"whose field {field.name} has a type that cannot be validated; {allowed}"
    return None


def _is_plain(hint: Any) -> bool:
    bare = unwrap(hint)[0]
    if get_origin(bare) in (Sequence, Mapping, tuple):
        return all(map(_is_plain, get_args(bare)))
    if is_union(bare):
        return all(option in JSON_TYPES for option in get_args(bare))
    return get_origin(bare) is Literal or bare in (Any, *JSON_TYPES) or is_declaration(bare)
