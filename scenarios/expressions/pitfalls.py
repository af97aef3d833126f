"""Notice where Python's answer is probably not what the author of an expression meant."""

import ast
import re
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from scenarios.expressions.callables import Scope
from scenarios.expressions.functions import Function, LogCount
from scenarios.expressions.interpreter import PEEKS, Answer, Interpreter
from scenarios.expressions.spelling import show
from scenarios.game.memory import spell_address

NULL = spell_address(0)
# Going through a long collection for each `in` would make a quick lookup slow.
LONGEST_SEARCHED = 64
WRITTEN_LISTS = (ast.List, ast.Tuple, ast.Set, ast.ListComp, ast.SetComp)


class _FalseNull(str):
    def __bool__(self) -> bool:
        return False


class PitfallInterpreter(Interpreter):
    """Notes each slip over a type and each `all()` of nothing, and what the value drew on.

    It can also give the other answer at those places, which shows whether they matter.
    """

    def __init__(
        self,
        saved: Mapping[str, Any],
        answer: Answer,
        *,
        correct_slips: bool = False,
        false_if_empty: Collection[str] = (),  # calls of all(), as `ast.unparse` writes them
    ) -> None:
        super().__init__(saved, answer)
        self._correct_slips, self._false_if_empty = correct_slips, false_if_empty
        self._lookups: set[ast.expr] = set()
        self.slip = ""
        self.empty_calls: dict[ast.Call, None] = {}  # of all() and any()
        self.saved_names: set[Any] = set()
        self.functions: set[type[Function]] = set()

    def value(self, node: ast.expr, scope: Scope) -> Any:
        match node:
            case ast.Call(ast.Name("all" | "any" as name), [tests], []) if name not in scope:
                return self._all_or_any(node, name == "any", self.value(tests, scope))
            case ast.Subscript(ast.Name("saved") as saved, key) | ast.Call(
                ast.Attribute(ast.Name("saved") as saved, "get"), [key, *_]
            ) if "saved" not in scope:
                self._lookups.add(saved)
                self.saved_names.add(self.value(key, scope))
            case ast.Name("saved") if node not in self._lookups:
                self.saved_names.update(self._saved)
        return super().value(node, scope)

    def _all_or_any(self, node: ast.Call, is_any: bool, tests: Any) -> bool:
        is_empty = True
        for test in self._items(tests):
            is_empty = False
            if bool(self._as_test(test)) == is_any:
                return is_any
        if is_empty:
            self.empty_calls[node] = None
            if self._false_if_empty and ast.unparse(node) in self._false_if_empty:
                return False
        return not is_any

    def _slipped(self, why: str, value: Any, meant: Any) -> Any:
        self.slip = self.slip or why
        return meant if self._correct_slips else value

    def _condition(self, node: ast.expr, scope: Scope) -> Any:
        value = super()._condition(node, scope)
        # Of a list with a name, as in `flags and any(flags)`, only the emptiness is meant.
        return self._as_test(value) if isinstance(node, WRITTEN_LISTS) else value

    def _as_test(self, value: Any) -> Any:
        if not is_list_of_tests(value):
            return value
        return self._slipped(f"{show(value)} counts as true without all() or any()", value, False)

    def _function(self, call: Function) -> Any:
        self.functions.add(type(call))
        value = super()._function(call)
        if isinstance(call, LogCount) and not value:
            return self._spaced_as_the_mod_does(call)
        if call.called not in PEEKS or value != NULL:
            return value
        why = f"a u64 is read as text, so {NULL!r} counts as true"
        return self._slipped(why, value, _FalseNull(NULL))

    def _spaced_as_the_mod_does(self, call: LogCount) -> int:
        """For a count of 0. The mod puts one space after a tag, and one between words."""
        meant = re.sub(r"(?<=\])(?=[a-z])| {2,}", " ", call.pattern)
        if meant == call.pattern or not (count := super()._function(replace(call, pattern=meant))):
            return 0
        return int(self._slipped(f"the log has {meant!r}, not {call.pattern!r}", 0, count))

    def _holds(self, comparison: ast.cmpop, left: Any, right: Any) -> bool:
        holds = super()._holds(comparison, left, right)
        if holds != isinstance(comparison, ast.NotEq | ast.NotIn):
            return holds
        for other in _compared_for_equality(comparison, right):
            self._budget.spend(self._budget.size(left) // 16)
            if _equal_but_for_type(left, other):
                why = f"{show(left)} differs from {show(other)} only in type"
                return bool(self._slipped(why, holds, not holds))
            if _is_a_list_and_a_text(left, other):
                why = f"{show(left)} can never equal {show(other)}: one is text, and one a list"
                return bool(self._slipped(why, holds, not holds))
        return holds


def is_list_of_tests(value: Any) -> bool:
    """Whether it is a list of booleans with a false one, which Python calls true."""
    is_tests = isinstance(value, list | tuple | set) and all(type(v) is bool for v in value)
    return is_tests and not all(value)


def _compared_for_equality(comparison: ast.cmpop, right: Any) -> Collection[Any]:
    match comparison, right:
        case ast.Eq() | ast.NotEq(), _:
            return [right]
        case ast.In() | ast.NotIn(), list() | tuple() | set() | dict():
            return right if len(right) <= LONGEST_SEARCHED else ()
    return ()


def _is_a_list_and_a_text(left: Any, right: Any) -> bool:
    return {type(left), type(right)} in ({str, list}, {str, tuple})


def _equal_but_for_type(left: Any, right: Any) -> bool:
    """True of `(2, 21)` and `[2, 21]`, and of `'0x10'` and `16`."""
    if isinstance(left, list | tuple) and isinstance(right, list | tuple):
        return len(left) == len(right) and all(map(_equal_but_for_type, left, right, strict=False))
    text, number = (left, right) if isinstance(left, str) else (right, left)
    if isinstance(text, str) and type(number) in (int, float) and text[:1] in "0123456789-":
        with suppress(ValueError):
            return bool(number == (int(text, 16) if text[:2] in ("0x", "0X") else float(text)))
    return bool(left == right)
