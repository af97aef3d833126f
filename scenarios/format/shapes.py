"""Turn JSON objects into declarations, checking their keys and types."""

import json
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from jsonschema import Draft7Validator, ValidationError

from scenarios.declaration import Declaration, declared_fields, is_declaration, item_hints, unwrap
from scenarios.documents import KeyPath
from scenarios.format.problems import Problem
from scenarios.format.schema import declaration_schema
from scenarios.format.step import Step
from scenarios.suggestion import closest, suggest

RESEMBLANCE = 0.75
REMARK_KEYS = ("$schema", "description", "comment", "note")
# Existing files may use these for remarks, though they resemble `expect`.
LIKELY_PROSE = ("expected", "expects")
TYPE_WORDS = {
    "string": "text in quotes",
    "integer": "a whole number",
    "number": "a number",
    "boolean": "true or false",
    "array": "a list",
    "object": "an object",
}


_VALIDATORS: dict[type[Declaration], Draft7Validator] = {}


def check_shape(
    kind: type[Declaration], data: Any, at: KeyPath, selectors: tuple[str, ...] = ()
) -> list[Problem]:
    problems = list(_unknown_keys(kind, data, at, selectors))
    if kind not in _VALIDATORS:
        _VALIDATORS[kind] = Draft7Validator(declaration_schema(kind))
    for error in _VALIDATORS[kind].iter_errors(data):
        problems += _explain(error, (*at, *error.absolute_path))
    return list(dict.fromkeys(problems))


def build[D: Declaration](
    kind: type[D], data: Any, at: KeyPath, problems: list[Problem], *selectors: str
) -> D | None:
    """The declaration, or None if its shape is wrong. Either way `problems` is added to."""
    found = check_shape(kind, data, at, selectors)
    problems += found
    if not all(problem.is_warning for problem in found):
        return None
    built = kind.from_json(data)
    problems += [Problem((*at, key), reason) for key, reason in built.mistakes()]
    return built


def readable_fields(
    kind: type[Declaration], data: dict[str, Any], at: KeyPath, problems: Iterable[Problem]
) -> dict[str, Any]:
    """The declared fields of an object in which its problems show no error."""
    spoilt = {problem.at[len(at)] for problem in problems if not problem.is_warning}
    keys = {field.key for field in declared_fields(kind)} - spoilt
    return {key: value for key, value in data.items() if key in keys}


def choose[D: Declaration](
    kinds: Mapping[str, type[D]], key: str, noun: str, data: Any, at: KeyPath, found: list[Problem]
) -> type[D] | None:
    """The kind of declaration that an object names under `key`."""
    if not isinstance(data, dict):
        found.append(Problem(at, f"must be an object, not {_quote(data)}"))
    elif key not in data:
        misspelt = closest(key, data, RESEMBLANCE)
        hint = f"did you mean it by {misspelt!r}?" if misspelt else f"it names the {noun}"
        found.append(Problem((*at, key), f"is missing; {hint}"))
    elif not isinstance(name := data[key], str) or name not in kinds:
        found.append(Problem((*at, key), f"unknown {noun} {name!r}; {suggest(str(name), kinds)}"))
    else:
        return kinds[name]
    return None


def _unknown_keys(
    hint: Any, data: Any, at: KeyPath, selectors: tuple[str, ...] = ()
) -> Iterator[Problem]:
    kind = unwrap(hint)[0]
    if isinstance(data, list):
        for index, (item, inner) in enumerate(zip(data, item_hints(hint, len(data)), strict=False)):
            yield from _unknown_keys(inner, item, (*at, index))
    if not (isinstance(data, dict) and is_declaration(kind)) or kind is Step:
        return
    hints = {field.key: field.hint for field in declared_fields(kind)}
    for key, value in data.items():
        if part := next((p for p in (key, f"{key}: {value}") if p in kind.unsupported), None):
            yield Problem.unsupported((*at, key), f"`{part}`", kind.unsupported[part])
        elif key in hints:
            yield from _unknown_keys(hints[key], value, (*at, key))
        elif key in selectors or key in REMARK_KEYS:
            continue
        elif meant := closest(
            key, (name for name in hints if name not in REMARK_KEYS), RESEMBLANCE
        ):
            unit = " That is in seconds." if meant.endswith("Sec") and key.endswith("Ms") else ""
            reason = f"unknown field; did you mean {meant!r}?{unit}"
            yield Problem((*at, key), reason, is_warning=key in LIKELY_PROSE)
        else:
            reason = f"unknown field, which is ignored; the fields are {', '.join(hints)}"
            yield Problem((*at, key), reason, is_warning=True)


def _explain(error: ValidationError, at: KeyPath) -> Iterator[Problem]:
    rule: Any = error.validator_value
    given: Any = error.instance
    match str(error.validator):
        case "required":
            yield from (Problem((*at, key), "is missing") for key in rule if key not in given)
        case "type":
            names = [rule] if isinstance(rule, str) else rule
            wanted = " or ".join(TYPE_WORDS[name] for name in names if name != "null")
            yield Problem(at, f"must be {wanted}, not {_quote(given)}{_retype(given, names)}")
        case "enum":
            choices = [str(choice) for choice in rule if choice is not None]
            yield Problem(at, f"cannot be {_quote(given)}; {suggest(str(given), choices)}")
        case "minimum" | "maximum" as bound:
            side = "least" if bound == "minimum" else "most"
            yield Problem(at, f"must be at {side} {rule}, not {_quote(given)}")
        case bound:
            side = "least" if bound.startswith("min") else "most"
            unit = "item(s)" if isinstance(given, list) else "character(s)"
            yield Problem(at, f"must have at {side} {rule} {unit}, not {len(given)}")


def _retype(given: Any, wanted: list[str]) -> str:
    if "array" in wanted:
        return "; put it in [ ]"
    if "string" in wanted and isinstance(given, int | float):
        return "; put it in quotes"
    if isinstance(given, str) and given.strip(" -.0123456789").lower() in ("", "true", "false"):
        return "; remove the quotes"
    return ""


def _quote(value: Any) -> str:
    text = json.dumps(value, ensure_ascii=False)
    return text if len(text) <= 60 else text[:57] + "..."
