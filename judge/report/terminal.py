"""Print a line, in colour where there is a terminal."""

import io
import sys
from functools import cache
from typing import Any

# Text from logs and scenarios must not be able to drive the terminal.
CONTROL_CHARACTERS = {c: f"\\x{c:02x}" for c in (*range(32), *range(127, 160)) if c not in (9, 10)}


@cache
def _terminal() -> Any:
    from rich.console import Console

    return Console(markup=False, highlight=False, emoji=False, soft_wrap=True)


def say(text: str, style: str | None = None, *, error: bool = False) -> None:
    text = text.translate(CONTROL_CHARACTERS)
    stream = sys.stderr if error else sys.stdout
    if isinstance(stream, io.TextIOWrapper) and stream.errors != "backslashreplace":
        stream.reconfigure(errors="backslashreplace")
    if stream.isatty() and not error:
        _terminal().print(text, style=style)
    else:
        print(text, file=stream, flush=True)
