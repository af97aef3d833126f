"""Read a JSON or YAML file into plain data, refusing what would be silently misread."""

import json
import math
import os
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any

MAX_BYTES = 8 * 1024 * 1024
MAX_YAML_BYTES = 1024 * 1024  # it is read far more slowly than JSON
MAX_DEPTH = 50
MAX_VALUES = 1_000_000
YAML_SUFFIXES = (".yaml", ".yml")

KeyPath = tuple[str | int, ...]


class DocumentError(Exception):
    """The file cannot be used. The message does not repeat the file's name."""

    def __init__(self, reason: str, at: KeyPath = ()) -> None:
        super().__init__(f"{spell_path(at)}: {reason}" if at else reason)
        self.reason, self.at = reason, at


class _Object(dict[str, Any]):
    """A JSON object that notes a repeated key, so that the error can say where it is."""

    def __init__(self, pairs: Iterable[tuple[str, Any]]) -> None:
        pairs = list(pairs)
        super().__init__(pairs)
        counts = Counter(key for key, _ in pairs) if len(self) < len(pairs) else Counter()
        self.repeated = [key for key, count in counts.items() if count > 1]


def spell_path(path: KeyPath) -> str:
    return "".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in path).lstrip(".")


def read_document(path: Path) -> Any:
    is_yaml = path.suffix.lower() in YAML_SUFFIXES
    limit = MAX_YAML_BYTES if is_yaml else MAX_BYTES
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise DocumentError(f"cannot be read: {error.strerror}") from None
    if len(data) > limit:
        raise DocumentError(f"is larger than the limit of {limit // 2**20} MB")
    return parse_document(data, is_yaml=is_yaml)


def parse_document(data: bytes, *, is_yaml: bool = False) -> Any:
    if not data.strip():
        raise DocumentError("is empty")
    try:
        parsed = _parse_yaml(data) if is_yaml else _parse_json(data)
    except RecursionError:
        raise DocumentError(f"is nested deeper than the limit of {MAX_DEPTH}") from None
    return _plain(parsed, (), iter(range(MAX_VALUES)))


def _not_unicode(position: int) -> DocumentError:
    return DocumentError(f"is not UTF-8 or UTF-16 text (byte {position}); save it as UTF-8")


def _parse_json(data: bytes) -> Any:
    try:
        return json.loads(data, object_pairs_hook=_Object)
    except UnicodeDecodeError as error:
        raise _not_unicode(error.start) from None
    except json.JSONDecodeError as error:
        where = f"line {error.lineno}, column {error.colno}"
        raise DocumentError(f"is not JSON at {where}: {_json_hint(error)}") from None
    except ValueError as error:
        raise DocumentError(f"is not JSON: {error}") from None


def _json_hint(error: json.JSONDecodeError) -> str:
    found = error.doc[error.pos : error.pos + 1]
    if "trailing comma" in error.msg:
        return "remove the comma after the last item"
    if found in ("/", "#"):
        return 'JSON has no comments; use a "note" field'
    if "escape" in error.msg:
        return "a backslash must be doubled, or written as / in a path"
    return f"{error.msg}, found {found!r}" if found else f"{error.msg}, but the file ends"


def _parse_yaml(data: bytes) -> Any:
    import yaml

    class Loader(yaml.SafeLoader):
        pass

    def construct_object(loader: Any, node: yaml.MappingNode) -> _Object:
        written = _Object((str(key.value), None) for key, _ in node.value)
        loader.flatten_mapping(node)
        # Keys stay as typed: YAML would read `on` as true.
        pairs = [(str(key.value), loader.construct_object(item, True)) for key, item in node.value]
        merged = _Object(pairs)
        for key, item in node.value:
            # So do values that the mod gets or logs: 0x54 must not become 84.
            if key.value in ("env", "player_defaults", "where") and isinstance(
                item, yaml.MappingNode
            ):
                typed = ((name, text) for name, text in item.value if text.id == "scalar")
                merged[key.value].update({str(name.value): text.value for name, text in typed})
        merged.repeated = written.repeated
        return merged

    Loader.add_constructor("tag:yaml.org,2002:map", construct_object)
    Loader.add_constructor("tag:yaml.org,2002:timestamp", lambda _, node: node.value)
    try:
        return yaml.load(data, Loader)
    except yaml.reader.ReaderError as error:
        raise _not_unicode(error.position) from None
    except yaml.MarkedYAMLError as error:
        where = f" at line {error.problem_mark.line + 1}" if error.problem_mark else ""
        quoted = "double-quoted" in (error.context or "")
        hint = "; put text with backslashes in single quotes" if quoted else ""
        if "'%'" in (error.problem or ""):
            hint = "; put a value that starts with % in single quotes"
        raise DocumentError(f"is not YAML{where}: {error.problem}{hint}") from None
    except (yaml.YAMLError, ValueError) as error:
        raise DocumentError(f"is not YAML: {error}") from None


def _plain(value: Any, at: KeyPath, allowance: Iterable[int]) -> Any:
    # YAML aliases can stand for far more values than the file has bytes.
    if next(iter(allowance), None) is None:
        raise DocumentError(f"holds more than the limit of {MAX_VALUES} values")
    if len(at) > MAX_DEPTH:
        raise DocumentError(f"is nested deeper than the limit of {MAX_DEPTH}")
    if isinstance(value, _Object):
        if value.repeated:
            raise DocumentError("this key is given twice; keep one", (*at, value.repeated[0]))
        return {key: _plain(item, (*at, key), allowance) for key, item in value.items()}
    if isinstance(value, list):
        return [_plain(item, (*at, index), allowance) for index, item in enumerate(value)]
    if isinstance(value, float) and not math.isfinite(value):
        raise DocumentError(f"{value} is not a usable number", at)
    if not isinstance(value, str | int | float | None):
        raise DocumentError(f"a {type(value).__name__} value is not supported", at)
    return value


def written_path(text: str, folder: Path) -> Path:
    """A path as people write one in a file that lies in `folder`."""
    spelt = Path(os.path.expandvars(text).replace("\\", "/"))
    if spelt.parts[:1] == ("~",):
        spelt = spelt.expanduser()
    # Not resolve(): a virtual environment's python is a link that must stay one.
    return Path(os.path.normpath(folder / spelt))
