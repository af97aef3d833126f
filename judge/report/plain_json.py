"""Any value that an expression can have, as JSON that every parser reads."""

import json
from collections.abc import Collection, Mapping, Set
from math import isfinite
from typing import Any

LONGEST_RANGE = 100_000  # the limit on a value's size does not cover a range, which holds no items


def plain(value: object) -> Any:
    """Keys become text, tuples and sets lists, and NaN and infinity null."""
    match value:
        case float():
            return value if isfinite(value) else None
        case str() | int() | None:
            return value
        case Mapping():
            return {_key(key): plain(item) for key, item in value.items()}
        case Set():
            return sorted(map(plain, value), key=_numbers_first)
        case range() if value[LONGEST_RANGE:]:
            return repr(value)
        case Collection():
            return list(map(plain, value))
        case _:
            return repr(value)


def json_text(value: object) -> str:
    return json.dumps(plain(value), indent=2)


def _key(key: object) -> str:
    return key if isinstance(key, str) else json.dumps(plain(key))


def _numbers_first(item: object) -> tuple[int, float | str]:
    return (0, item) if isinstance(item, int | float) else (1, str(item))
