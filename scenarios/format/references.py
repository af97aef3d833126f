"""Check that each step refers only to what earlier steps have provided."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from scenarios.declaration import Role, declared_fields, parts
from scenarios.documents import KeyPath
from scenarios.expressions.errors import ExpressionError, UnsupportedFunction
from scenarios.expressions.syntax import references_of
from scenarios.format.problems import Problem
from scenarios.format.step import Check, Step
from scenarios.format.steps import UNSUPPORTED_STEPS
from scenarios.game.switches import KNOWN
from scenarios.suggestion import closest, suggest

SLIP_LIKENESS = 0.925  # a slip of a letter or two, and not another switch of the same family


class References:
    """What exists so far, as the steps are read in order."""

    def __init__(
        self, opt_ins: Sequence[str] | None, bare_logs: int = 0, only_judges: bool = False
    ) -> None:
        self._opt_ins = opt_ins  # None if they could not be read
        self._bare_logs, self._only_judges = bare_logs, only_judges
        self._seats = 0
        # What steps that could not be read may have provided: seats, and how names start.
        self._possible_seats = 0
        self._possible_names: defaultdict[Role, set[str]] = defaultdict(set)
        self._open_windows: set[str] = set()
        self._names: dict[Role, set[str]] = {
            Role.SAVED: set(),
            Role.WINDOW: set(),
            Role.MOMENT: set(),
        }

    def follow(self, step: Step, written: dict[str, Any], at: KeyPath) -> Iterator[Problem]:
        for path, reason in self._mistakes(step, written):
            yield Problem((*at, *path), reason)
        yield from self._references_in(step, at)
        for name in step.added_env:
            if name.upper() not in KNOWN and (meant := closest(name, KNOWN, SLIP_LIKENESS)):
                reason = f"{name!r} is not a known switch; did you mean {meant!r}?"
                yield Problem((*at, "env"), reason, is_warning=True)
        self._names[Role.SAVED].update(step.stored_names())
        if not step.stores_known_names:
            self._possible_names[Role.SAVED].add("")
        self._seats += step.launches_game
        if step.observes_moment:
            self._names[Role.MOMENT].add(step.observes_moment)
        if step.opens_window:
            self._names[Role.WINDOW].add(step.opens_window)
            self._open_windows.add(step.opens_window)
        self._open_windows.discard(step.closes_window)

    def follow_unread(
        self, kind: type[Step] | None, written: dict[str, Any], at: KeyPath
    ) -> Iterator[Problem]:
        """Check what could be read of a step, and take it to provide whatever it may have meant to.

        `written` holds only the readable fields, or all if the step's kind is unknown.
        """
        fields = {field.key: field for field in declared_fields(kind)} if kind else {}
        if kind:
            yield from self._references_in(kind.from_json(dict.fromkeys(fields) | written), at)
            self._seats += kind.launches_game
        else:
            self._possible_seats += str(written.get("do")) not in UNSUPPORTED_STEPS
        if not kind or "as" in fields:
            self._possible_names[Role.SAVED].add(_start_of(written.get("as")))
        if "name" in written or ("name" in fields and fields["name"].required):
            for role in (Role.WINDOW, Role.MOMENT):
                self._possible_names[role].add(_start_of(written.get("name")))

    def may_have_seat(self, seat: int) -> bool:
        return 0 <= seat < max(self._seats + self._possible_seats, self._bare_logs)

    def _may_have(self, role: Role, name: object) -> bool:
        return str(name).startswith(tuple(self._possible_names[role]))

    def _mistakes(self, step: Step, written: dict[str, Any]) -> Iterator[tuple[KeyPath, str]]:
        if step.opt_in and self._opt_ins is not None and step.opt_in not in self._opt_ins:
            yield ("do",), f'needs "testOnly": ["{step.opt_in}"] at the top of the file'
        seat = written.get("instance", self._seats)
        if step.launches_game and not 0 <= seat - self._seats <= self._possible_seats:
            yield ("instance",), f"games count in launch order, so this one is {self._seats}"
        if isinstance(step, Check) and "instance" in written:
            instead = "; choose with `seats`" if hasattr(step, "seats") else ""
            yield ("instance",), f"a check does not take it{instead}"
        if (moment := step.observes_moment) in self._names[Role.MOMENT]:
            yield ("name",), f"{moment!r} is already the name of a moment or window"
        if step.closes_window in self._names[Role.WINDOW] - self._open_windows:
            yield ("name",), f"window {step.closes_window!r} is already closed"

    def _references_in(self, step: Step, at: KeyPath) -> Iterator[Problem]:
        for path, value, notes in parts(step):
            if path == ("instance",) and not step.uses_instance:
                continue
            is_open = Role.WINDOW in notes and step.derives and value in self._open_windows
            if is_open and not self._may_have(Role.WINDOW, value):
                reason = f"window {value!r} is still open; put its close_window first"
                yield Problem((*at, *path), reason)
            for role in (note for note in notes if isinstance(note, Role)):
                yield from self._unknown(role, value, (*at, *path))

    def _unknown(self, role: Role, value: Any, at: KeyPath) -> Iterator[Problem]:
        if role is Role.EXPRESSION:
            try:
                for inner_role, name in references_of(value):
                    yield from self._unknown(inner_role, name, at)
            except UnsupportedFunction as error:
                yield Problem.unsupported(at, f"{error.name}()")
            except ExpressionError as error:
                yield Problem(at, str(error))
        elif role is Role.SEAT:
            if not self.may_have_seat(value):
                yield Problem(at, f"seat {value} {self._why_no_seat()}")
        elif value not in self._names[role] and not self._may_have(role, value):
            what = f"saved[{value!r}]" if role is Role.SAVED else f"{role.name.lower()} {value!r}"
            hint = suggest(value, self._names[role])
            yield Problem(at, f"no earlier step provides {what}; {hint}")

    def _why_no_seat(self) -> str:
        if self._bare_logs:
            return f"has no `--log`; seats count from 0, and {self._bare_logs} log(s) are given"
        if self._only_judges:
            return (
                "is not launched yet; this file launches no game and only judges, so give it to "
                "`judge --log HOST --log FRIEND --scenario FILE`, or add `boot` steps"
            )
        launched = f"only {self._seats} boot or launch step(s) come before this"
        return f"is not launched yet; seats count from 0, and {launched}"


def _start_of(name: object) -> str:
    return name if isinstance(name, str) else ""
