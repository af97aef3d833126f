"""Print a line, in colour where there is a terminal."""

import io
import os
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TextIO

# Text from logs and scenarios must not be able to drive the terminal.
CONTROL_CHARACTERS = {c: f"\\x{c:02x}" for c in (*range(32), *range(127, 160)) if c not in (9, 10)}


@cache
def _terminal() -> Any:
    from rich.console import Console

    return Console(markup=False, highlight=False, emoji=False, soft_wrap=True)


def say(text: str, style: str | None = None, *, error: bool = False, end: str = "\n") -> None:
    """Never raises: a run must go on, to the same verdict, when nobody is reading its output."""
    text = text.translate(CONTROL_CHARACTERS)
    stream = sys.stderr if error else sys.stdout
    if stream is None or stream.closed:
        return
    try:
        if isinstance(stream, io.TextIOWrapper) and stream.errors != "backslashreplace":
            stream.reconfigure(errors="backslashreplace")
        if stream.isatty() and not error:
            _terminal().print(text, style=style, end=end)
        else:
            print(text, file=stream, end=end, flush=True)
    except OSError:
        _discard_output(stream)


def _discard_output(stream: TextIO) -> None:
    """Python flushes the stream again when it exits, and would turn the exit code into 120."""
    with Path(os.devnull).open("wb") as nowhere, suppress(io.UnsupportedOperation):
        os.dup2(nowhere.fileno(), stream.fileno())
