"""Values and parts of an expression, short enough for a message."""

import ast
import reprlib
from typing import Any

MAX_SOURCE = 110

_short = reprlib.Repr(
    maxlevel=4, maxstring=120, maxother=120, maxlist=8, maxtuple=8, maxset=8, maxdict=8
)


def show(value: Any) -> str:
    text = _short.repr(value)
    return text if len(text) <= 300 else text[:297] + "..."


def source_of(node: ast.expr) -> str:
    text = ast.unparse(node)
    return text if len(text) <= MAX_SOURCE else text[: MAX_SOURCE - 3] + "..."
