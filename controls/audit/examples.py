"""Write a text that a regular expression matches."""

import re
from collections.abc import Iterable, Mapping
from importlib import import_module
from typing import Any

from scenarios.expressions.syntax import compile_pattern

# The standard library's own parser of patterns, which has no public name.
_PARSER: Any = import_module("re._parser")

# A digit comes first, because what a group catches is usually given to int().
LIKELY_CHARACTERS = "1Aa _-=.0"
CATEGORIES = {"DIGIT": r"\d", "SPACE": r"\s", "WORD": r"\w"}
LONGEST = 10_000


def example_of(pattern: str, groups: Mapping[str, str] | None = None) -> str | None:
    """With these texts in its named groups. None if no match could be made."""
    try:
        tree = _PARSER.parse(pattern)
        names = tree.state.groupdict
        given = {names[name]: text for name, text in (groups or {}).items()}
        text = _Writer(given).text(tree)
    except re.error, LookupError, ValueError, RecursionError:
        return None
    # Some patterns ask for a line's end, or for a character after their last.
    endings = (text + ending for ending in ("", " ", "1"))
    return next((t for t in endings if compile_pattern(pattern).search(f"\n{t}\n")), None)


def _is_in(character: str, members: Iterable[tuple[Any, Any]]) -> bool:
    found = negated = False
    for kind, value in members:
        match str(kind):
            case "NEGATE":
                negated = True
            case "LITERAL":
                found |= ord(character) == value
            case "RANGE":
                found |= value[0] <= ord(character) <= value[1]
            case "CATEGORY":
                is_one = bool(re.match(CATEGORIES[str(value).rpartition("_")[2]], character))
                found |= is_one != ("_NOT_" in str(value))
    return found != negated


class _Writer:
    def __init__(self, groups: dict[int, str]) -> None:
        self._groups = groups

    def text(self, tree: Iterable[tuple[Any, Any]]) -> str:
        return "".join(self._piece(str(kind), value) for kind, value in tree)

    def _piece(self, kind: str, value: Any) -> str:
        match kind:
            case "LITERAL":
                return chr(value)
            case "ANY" | "NOT_LITERAL":
                return next(c for c in LIKELY_CHARACTERS if ord(c) != value)
            case "IN":
                choices = (*LIKELY_CHARACTERS, *map(chr, range(9, 256)))
                return next((c for c in choices if _is_in(c, value)), "")
            case "BRANCH":
                return self.text(value[1][0])
            case "SUBPATTERN" if value[0] is not None:
                return self._groups.setdefault(value[0], self.text(value[3]))
            case "SUBPATTERN":
                return self.text(value[3])
            case "ATOMIC_GROUP":
                return self.text(value)
            case "GROUPREF":
                return self._groups[value]
            case "MAX_REPEAT" | "MIN_REPEAT" | "POSSESSIVE_REPEAT":
                return self._repeated(*value)
            case "ASSERT" if value[0] < 0:  # a look behind
                return self.text(value[1])
        return ""

    def _repeated(self, least: int, most: int, tree: Any) -> str:
        text = self.text(tree)
        if len(text) * least > LONGEST:
            raise ValueError(least)
        # `.*` stands between words, and an optional group may be what the assert is about.
        if not least and most and str(tree[0][0]) != "LITERAL":
            return " " if str(tree[0][0]) == "ANY" else text
        return text * least
