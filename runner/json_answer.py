"""`runner --json`: one object on stdout, however the command ends."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from typing import Any

from judge.report.plain_json import json_text
from judge.report.terminal import say
from runner.rig.interface import RigUnavailable


@contextmanager
def json_answer(*, wanted: bool) -> Iterator[dict[str, Any]]:
    """Gives the object to fill in. Until it is printed, all other output goes to stderr."""
    answer: dict[str, Any] = {"ok": False}
    try:
        with redirect_stdout(sys.stderr if wanted else sys.stdout):
            yield answer
    except RigUnavailable as error:
        answer["error"] = f"the rig is unavailable: {error}"
        raise
    finally:
        if wanted:
            say(json_text(answer))
