"""Other values that a run might have recorded, chosen by what an assert compares and looks up."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from controls.spoiling.records import new_actor
from scenarios.game.objects import ObjectType

EVERY = "*"  # in a path: each item of a list
FAR = 100_000
MOST_HINTS = 10
LONGEST_LIST = 40  # of a longer one, only all items at once and its two ends are changed
SPELLED_NUMBER = re.compile(r"(?P<prefix>0x|)[0-9A-Fa-f]{1,16}")
# The keys of an actor that functions such as hp() and pos() look up themselves.
ACTOR_KEYS = ("hp", "name", "objectType", "position", *"xyz")

type Path = tuple[Any, ...]  # the keys and indexes that lead into a nested value


def places_in(value: Any, path: Path = ()) -> Iterator[tuple[Path, Any]]:
    if isinstance(value, dict):
        for key, item in value.items():
            yield from places_in(item, (*path, key))
    elif isinstance(value, list | tuple) and value:
        if len(value) > 1:
            yield from places_in(value[0], (*path, EVERY))
        for index in range(len(value)) if len(value) <= LONGEST_LIST else (0, len(value) - 1):
            yield from places_in(value[index], (*path, index))
    yield path, value


def with_value_at(value: Any, path: Path, new: Any) -> Any:
    if not path:
        return new
    key, rest = path[0], path[1:]
    if isinstance(value, list | tuple):
        return type(value)(
            with_value_at(item, rest, new) if key in (EVERY, index) else item
            for index, item in enumerate(value)
        )
    if isinstance(value, dict) and key in value:
        return value | {key: with_value_at(value[key], rest, new)}
    return value


@dataclass
class Hints:
    written: list[str] = field(default_factory=list)  # the texts in the expressions
    keys: set[str] = field(default_factory=lambda: {EVERY, *ACTOR_KEYS})  # any text that was met
    compared: list[Any] = field(default_factory=list)  # each side of each comparison, last first

    def _parts(self, *kinds: type) -> Iterator[Any]:
        return (
            part for side in self.compared for _, part in places_in(side) if type(part) in kinds
        )

    def _likeliest(self, *kinds: type) -> list[Any]:
        return list(dict.fromkeys(self._parts(*kinds)))[:MOST_HINTS]

    def other_values(self, old: Any) -> Iterator[Any]:
        return (new for new in self._candidates(old) if new != old)

    def _candidates(self, old: Any) -> Iterable[Any]:
        match old:
            case bool():
                return [not old]
            case int() | float():
                return self._numbers(old)
            case str():
                return self._texts(old)
            case list():
                return self._lists(old)
        return [None, {}] if old else [1, *self._likeliest(str)]

    def _numbers(self, old: float) -> Iterable[float]:
        near = (hint + step for hint in self._likeliest(int, float) for step in (0, 1, -1))
        return dict.fromkeys([old + 1, old - 1, 0, old + FAR, *near, old - FAR])

    def _texts(self, old: str) -> Iterator[str]:
        """A text that spells a number gives other numbers. Plain digits may be decimal or hex."""
        if spelled := SPELLED_NUMBER.fullmatch(old):
            for number in map(int, self._numbers(int(old, 10 if old.isdigit() else 16))):
                yield from [str(number)] * old.isdigit()
                yield from [f"{spelled['prefix']}{number:X}"] * (number >= 0)
        yield from ("?", *self._likeliest(str), "")

    def _lists(self, old: list[Any]) -> Iterator[Any]:
        many = 1 + int(max((n for n in self._likeliest(int) if n <= 5000), default=1))
        if old:
            yield from ([], old[:-1], old[1:], [*old, old[-1]], old[:1] * many)
            yield from (other for other in self._parts(list) if len(other) == len(old))
        entry, enemy = dict.fromkeys(self.written, 1), new_actor("M_CONTROL", ObjectType.MOB)
        for item in (1, entry, enemy, *self._likeliest(str)):
            yield from ([*old, item], [*old, *[item] * many])
