"""Slips that Python accepts, and that would let an expression decide a run by accident."""

import re
from contextlib import suppress
from typing import Any

from scenarios.expressions.errors import ExpressionError
from scenarios.expressions.functions import LogCount, LogMatches
from scenarios.expressions.spelling import show
from scenarios.game.log_tags import LOG_TAGS
from scenarios.game.memory import spell_address

_BARE_TAG = re.compile(r"(?<!\\)\[([a-z-]+)(?: [^]]*)?\]")
_REGEX_SYNTAX = re.compile(r"\\[\[\]]|\.[*+]|\\[dsw][*+]|\(\?P<|^\^|\S\|\S|\[0-9")
_NUMBER_START = frozenset("0123456789-")
NULL = spell_address(0)
NULL_IS_TRUE = f"a u64 is read as text, so {NULL!r} counts as true"


class FalseNull(str):
    def __bool__(self) -> bool:
        return False


def refuse_mistaken_pattern(function: str, pattern: str) -> None:
    """Text that is searched as a regex, or the reverse, finds nothing whatever the log holds."""
    if function == LogCount.called and (syntax := _REGEX_SYNTAX.search(pattern)):
        raise ExpressionError(
            f"log_count looks for plain text, but `{syntax[0]}` in {show(pattern)} is regex "
            "syntax; write the text as the log has it, or use len(log_matches(...))"
        )
    if function != LogMatches.called:
        return
    if pattern.startswith(r"^\[") and "(?m" not in pattern:
        raise ExpressionError("^ is the start of the whole log; put (?m) before it for each line")
    if "\b" in pattern:
        raise ExpressionError(r"\b is a backspace unless the pattern is a raw string, r'...'")
    for tag in _BARE_TAG.finditer(pattern):
        if tag[1] in LOG_TAGS:
            raise ExpressionError(
                f"log_matches takes a regex, in which {tag[0]} is a set of characters; "
                f"write \\{tag[0][:-1]}\\], or use log_count for plain text"
            )


def is_list_of_tests(value: Any) -> bool:
    """As a condition it is true, though a test in it is false."""
    is_tests = isinstance(value, list | tuple | set) and all(type(v) is bool for v in value)
    return is_tests and not all(value)


def equal_but_for_type(left: Any, right: Any) -> bool:
    """As `(2, 21)` and `[2, 21]` are, or `'0x10'` and `16`."""
    if isinstance(left, list | tuple) and isinstance(right, list | tuple):
        return len(left) == len(right) and all(map(equal_but_for_type, left, right, strict=False))
    text, number = (left, right) if isinstance(left, str) else (right, left)
    if isinstance(text, str) and type(number) in (int, float) and text[:1] in _NUMBER_START:
        with suppress(ValueError):
            return bool(number == (int(text, 16) if text[:2] in ("0x", "0X") else float(text)))
    return bool(left == right)


def type_slip(value: Any, candidates: Any) -> str | None:
    """Names a candidate that `value` failed to equal only because of its type."""
    for candidate in candidates:
        if equal_but_for_type(value, candidate):
            return f"{show(value)} differs from {show(candidate)} only in type"
    return None
