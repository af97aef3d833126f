"""Read a rig.yaml into the values that RigConfig holds."""

import os
import re
from collections.abc import Callable
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from runner.rig.interface import RigUnavailable
from scenarios.documents import DocumentError, read_document, written_path
from scenarios.game.overrides import ADDRESSES, CHANNELS, RECORD_OFFSETS
from scenarios.game.switches import PREFIX
from scenarios.suggestion import suggest

Reader = Callable[[object, Path], object]


def read_settings(file: Path) -> dict[str, Any]:
    """The keys that the file sets. A key without a value keeps its default."""
    try:
        document = read_document(file)
    except DocumentError as error:
        if error.reason == "is empty":
            return {}
        raise RigUnavailable(f"{file}: {error}") from error
    if document is None:
        return {}
    if not isinstance(document, dict):
        raise RigUnavailable(
            f"{file}: expected lines of 'key: value', with a space after the colon"
        )

    settings = {}
    for key, value in document.items():
        if key not in READERS:
            close = get_close_matches(str(key).lower(), READERS, n=1)
            advice = f"Did you mean '{close[0]}'?" if close else f"Keys: {', '.join(READERS)}"
            raise RigUnavailable(f"{file}: unknown key '{key}'. {advice}")
        if value is not None:
            try:
                settings[key] = READERS[key](value, file.parent)
            except ValueError as error:
                raise RigUnavailable(f"{file}: {key}: {error}") from error
    return settings


def _text(value: object) -> str:
    if not isinstance(value, str) or not value.strip():
        raise ValueError(f"expected a path or a name, not {value!r}")
    if not value.isprintable():
        raise ValueError(f"{value!r} holds a control character; put backslashes in single quotes")
    return value


def _path(value: object, folder: Path) -> Path:
    return written_path(_text(value), folder)


def _paths(value: object, folder: Path) -> tuple[Path, ...]:
    return tuple(_path(item, folder) for item in (value if isinstance(value, list) else [value]))


def _command(value: object, folder: Path) -> tuple[str, ...]:
    program, *arguments = value if isinstance(value, list) and value else [value]
    path = _path(program, folder)
    on_path = path.name == program and not path.is_file()
    return (path.name if on_path else str(path), *(_argument(word, folder) for word in arguments))


def _argument(word: object, folder: Path) -> str:
    """An argument that names a file beside rig.yaml is made absolute; others stay as typed."""
    if isinstance(word, bool) or not isinstance(word, str | int | float):
        raise ValueError(f"the argument {word!r} must be text: put it in single quotes")
    text = str(word)
    if text.isprintable() and any(mark in text for mark in "./\\"):
        path = _path(text, folder)
        if os.path.exists(path):  # noqa: PTH110 - Path.exists raises on an overlong argument
            return str(path)
    return text


def _waivers(value: object, _folder: Path) -> dict[str, str]:
    """The rules' names are checked later, once the user's own are loaded."""
    waivers = {}
    for item in value if isinstance(value, list) else [None]:
        match item:
            case {"rule": str(rule), "why": str(why), **others} if why.strip() and not others:
                waivers[rule] = why
            case _:
                raise ValueError("expected a list of entries such as {rule: NAME, why: REASON}")
    return waivers


def _lines(value: object, _folder: Path) -> tuple[str, ...]:
    if not isinstance(value, list) or not all(isinstance(line, str) for line in value):
        raise ValueError(f"expected a list of quoted lines, as in ['[tag] words'], not {value!r}")
    return tuple(value)


def _one_of(*choices: str) -> Reader:
    def read(value: object, _folder: Path) -> str:
        if str(value).lower() not in choices:
            raise ValueError(f"expected {' or '.join(choices)}, not {value!r}")
        return str(value).lower()

    return read


def _entries(value: object) -> dict[str, object]:
    if not isinstance(value, dict):
        raise ValueError(f"expected indented lines of 'name: value', not {value!r}")
    return value


def _numbers_named(*names: str) -> Reader:
    def read(value: object, _folder: Path) -> dict[str, int]:
        by_spelling = {name.lower(): name for name in names}
        numbers = {}
        for name, number in _entries(value).items():
            if name.lower() not in by_spelling:
                raise ValueError(f"unknown name {name!r}; {suggest(name, names)}")
            if not re.fullmatch(r"0[xX][0-9a-fA-F]{1,8}|0|[1-9][0-9]{0,9}", str(number)):
                raise ValueError(f"{name}: expected a number such as 8 or 0x9A9930, not {number!r}")
            numbers[by_spelling[name.lower()]] = int(str(number), 0)
        return numbers

    return read


def _switches(value: object, _folder: Path) -> dict[str, str | None]:
    """A name may leave out the prefix. A switch with no value is left unset."""
    switches = {}
    for name, text in _entries(value).items():
        if not (re.fullmatch(r"\w+", name) and isinstance(text, str) and text.isprintable()):
            raise ValueError(f"expected a switch and its value, not {name}: {text!r}")
        is_unset = text in ("", "null", "~")
        switches[PREFIX + name.upper().removeprefix(PREFIX)] = None if is_unset else text
    return switches


READERS: dict[str, Reader] = {
    "checkout": _path,
    "kh2ctl": _command,
    "relay": _command,
    "runtime": _command,
    "avatarctl": _command,
    "saves": _path,
    "protected": _paths,
    "dll": _path,
    "game_dir": _path,
    "boots": _one_of("auto", "sequential", "overlapped"),
    "reads": _one_of("direct", "kh2ctl"),
    "clips": _one_of("auto", "game", "screen"),
    "steps": _path,
    "checks": _path,
    "lines": _lines,
    "waive": _waivers,
    "game_process": lambda value, _folder: _text(value),
    "addresses": _numbers_named(*ADDRESSES, *RECORD_OFFSETS),
    "channel_versions": _numbers_named(*CHANNELS),
    "player_defaults": _switches,
    "seats": lambda value, _folder: tuple(
        map(_text, value if isinstance(value, list) else [value])
    ),
    "scheduler": lambda value, _folder: _text(value),
    "tls": _path,
}
