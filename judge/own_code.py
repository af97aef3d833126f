"""Load the users' own Python files. Only rig.yaml and a command line can name one."""

import importlib.util
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from judge.finding import Cause, Finding, inconclusive


class UnloadableCode(Exception):
    """The message names the file, and says why."""


def _last_line_in(file: str, error: BaseException) -> int | None:
    from traceback import extract_tb  # slow to import, and seldom needed

    frames = extract_tb(error.__traceback__)
    return next((frame.lineno for frame in reversed(frames) if frame.filename == file), None)


def explained(error: BaseException, function: Callable[..., Any]) -> str:
    """The error, with the last line that ran in that function's file."""
    code = function.__code__
    line = _last_line_in(code.co_filename, error) or code.co_firstlineno
    return f"{type(error).__name__}: {error} ({code.co_filename}, line {line})"


def execute(path: Path, module_name: str) -> None:
    spec = importlib.util.spec_from_file_location(module_name, path)
    if not (spec and spec.loader and path.is_file()):
        raise UnloadableCode(f"{path} is not a Python file")
    sys.modules[module_name] = module = importlib.util.module_from_spec(spec)
    try:
        spec.loader.exec_module(module)
    except (Exception, SystemExit) as error:
        line = _last_line_in(str(spec.origin), error)
        where = f"{path}, line {line}," if line else path
        raise UnloadableCode(f"{where} cannot be loaded: {type(error).__name__}: {error}") from None


def not_loaded(name: str) -> Finding:
    message = f"the run needs the check {name!r}, which is not loaded; give its file with --checks"
    return inconclusive(message, Cause.HARNESS)
