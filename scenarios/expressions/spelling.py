"""Values and parts of an expression, short enough for a message."""

import ast
import reprlib
from typing import Any

MAX_SOURCE = 110

_short = reprlib.Repr()
_short.maxlevel, _short.maxstring, _short.maxother = 4, 120, 120
_short.maxlist = _short.maxtuple = _short.maxset = _short.maxdict = 8


def show(value: Any) -> str:
    text = _short.repr(value)
    return text if len(text) <= 300 else text[:297] + "..."


def source_of(node: ast.expr) -> str:
    text = ast.unparse(node)
    return text if len(text) <= MAX_SOURCE else text[: MAX_SOURCE - 3] + "..."
