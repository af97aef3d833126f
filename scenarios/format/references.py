"""Check that each step refers only to what earlier steps have provided."""

from collections.abc import Iterator, Sequence
from typing import Any

from scenarios.declaration import Role, parts
from scenarios.documents import KeyPath
from scenarios.expressions.errors import ExpressionError
from scenarios.expressions.syntax import references_of
from scenarios.format.problems import Problem
from scenarios.format.step import Check, Step
from scenarios.game.switches import KNOWN
from scenarios.suggestion import closest, suggest

SLIP_LIKENESS = 0.925  # a slip of a letter or two, and not another switch of the same family


class References:
    """What exists so far, as the steps are read in order."""

    def __init__(self, opt_ins: Sequence[str]) -> None:
        self._opt_ins = opt_ins
        self.seats = 0
        self._any_may_be_saved = False  # after a step whose declaration is not at hand
        self._open_windows: set[str] = set()
        self._names: dict[Role, set[str]] = {
            Role.SAVED: set(),
            Role.WINDOW: set(),
            Role.MOMENT: set(),
        }

    def follow(self, step: Step, written: dict[str, Any], at: KeyPath) -> Iterator[Problem]:
        for path, reason in self._mistakes(step, written):
            yield Problem((*at, *path), reason)
        for name in step.added_env:
            if name.upper() not in KNOWN and (meant := closest(name, KNOWN, SLIP_LIKENESS)):
                reason = f"{name!r} is not a known switch; did you mean {meant!r}?"
                yield Problem((*at, "env"), reason, is_warning=True)
        self._names[Role.SAVED].update(step.stored_names())
        self._any_may_be_saved |= not step.stores_known_names
        self.seats += step.launches_game
        if step.observes_moment:
            self._names[Role.MOMENT].add(step.observes_moment)
        if step.opens_window:
            self._names[Role.WINDOW].add(step.opens_window)
            self._open_windows.add(step.opens_window)
        self._open_windows.discard(step.closes_window)

    def _mistakes(self, step: Step, written: dict[str, Any]) -> Iterator[tuple[KeyPath, str]]:
        if step.opt_in and step.opt_in not in self._opt_ins:
            yield ("do",), f'needs "testOnly": ["{step.opt_in}"] at the top of the file'
        if step.launches_game and written.get("instance", self.seats) != self.seats:
            yield ("instance",), f"games count in launch order, so this one is {self.seats}"
        if isinstance(step, Check) and "instance" in written:
            instead = "; choose with `seats`" if hasattr(step, "seats") else ""
            yield ("instance",), f"a check does not take it{instead}"
        if (moment := step.observes_moment) in self._names[Role.MOMENT]:
            yield ("name",), f"{moment!r} is already the name of a moment or window"
        if step.closes_window in self._names[Role.WINDOW] - self._open_windows:
            yield ("name",), f"window {step.closes_window!r} is already closed"
        for path, value, notes in parts(step):
            if path == ("instance",) and not step.uses_instance:
                continue
            if Role.WINDOW in notes and step.derives and value in self._open_windows:
                yield path, f"window {value!r} is still open; put its close_window first"
            for role in (note for note in notes if isinstance(note, Role)):
                yield from ((path, reason) for reason in self._unknown(role, value))

    def _unknown(self, role: Role, value: Any) -> Iterator[str]:
        if role is Role.EXPRESSION:
            try:
                for inner_role, name in references_of(value):
                    yield from self._unknown(inner_role, name)
            except ExpressionError as error:
                yield str(error)
        elif role is Role.SEAT:
            if not 0 <= value < self.seats:
                launched = f"only {self.seats} boot or launch step(s) come before this"
                yield f"seat {value} is not launched yet; seats count from 0, and {launched}"
        elif value not in self._names[role] and not (role is Role.SAVED and self._any_may_be_saved):
            what = f"saved[{value!r}]" if role is Role.SAVED else f"{role.name.lower()} {value!r}"
            yield f"no earlier step provides {what}; {suggest(value, self._names[role])}"
