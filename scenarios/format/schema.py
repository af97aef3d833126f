"""The JSON Schema of scenario files, derived from the declarations."""

from collections.abc import Mapping, Sequence
from inspect import getdoc
from types import NoneType
from typing import Any, Literal, get_args, get_origin

from scenarios.declaration import (
    DeclaredField,
    Limits,
    declared_fields,
    is_declaration,
    is_union,
    item_hints,
    to_json,
    unwrap,
)
from scenarios.format import checks, pattern_checks, steps  # noqa: F401 (importing enlists them)
from scenarios.format.scenario import Scenario
from scenarios.format.step import CHECKS, STEPS, Step

Schema = dict[str, Any]
JSON_TYPES = {str: "string", int: "integer", float: "number", bool: "boolean", NoneType: "null"}
BOUND_KEYWORDS = {"array": ("minItems", "maxItems"), "string": ("minLength", "maxLength")}


def declaration_schema(kind: type[Any]) -> Schema:
    """Steps inside it are only said to be objects: each is checked against its own schema."""
    fields = declared_fields(kind)
    return {
        "type": "object",
        "description": getdoc(kind),
        "properties": {field.key: _field_schema(field) for field in fields},
        "required": [field.key for field in fields if field.required],
    }


def _field_schema(field: DeclaredField) -> Schema:
    schema = _hint_schema(field.hint) | {"description": field.meaning}
    if field.default is not None:
        return schema if field.required else schema | {"default": to_json(field.default)}
    if "enum" in schema:
        return schema | {"enum": [*schema["enum"], None]}
    return schema | {"type": [schema["type"], "null"]} if "type" in schema else schema


def _hint_schema(hint: Any) -> Schema:
    bare, notes = unwrap(hint)
    schema = _bare_schema(bare)
    for limits in (note for note in notes if isinstance(note, Limits)):
        keywords = BOUND_KEYWORDS.get(schema["type"], ("minimum", "maximum"))
        bounds = zip(keywords, limits, strict=True)
        schema |= {keyword: bound for keyword, bound in bounds if bound is not None}
    return schema


def _bare_schema(bare: Any) -> Schema:
    origin = get_origin(bare)
    if bare is Any:
        return {}
    if bare in JSON_TYPES:
        return {"type": JSON_TYPES[bare]}
    if origin is Literal:
        return {"enum": list(get_args(bare))}
    if is_union(bare):
        return {"type": [JSON_TYPES[option] for option in get_args(bare)]}
    if is_declaration(bare):
        return {"type": "object"} if bare is Step else declaration_schema(bare)
    if origin is Mapping:
        return {"type": "object", "additionalProperties": _hint_schema(get_args(bare)[1])}
    if origin is Sequence:
        return {"type": "array", "items": _hint_schema(get_args(bare)[0])}
    items = [_hint_schema(hint) for hint in item_hints(bare, 0)]
    return {"type": "array", "items": items, "minItems": len(items), "maxItems": len(items)}


def why_not_validatable(kind: type[Any]) -> str | None:
    """What keeps a user's own step or check from having a schema, as the end of a sentence."""
    for field in declared_fields(kind):
        if isinstance(field.hint, str):
            return "whose annotations are text; remove `from __future__ import annotations`"
        if not _is_plain(field.hint):
            allowed = "use int, float, str, bool, Literal, Sequence or Mapping"
            return f"whose field {field.name} has a type that cannot be validated; {allowed}"
    return None


def _is_plain(hint: Any) -> bool:
    bare = unwrap(hint)[0]
    if get_origin(bare) in (Sequence, Mapping, tuple):
        return all(map(_is_plain, get_args(bare)))
    if is_union(bare):
        return all(option in JSON_TYPES for option in get_args(bare))
    return get_origin(bare) is Literal or bare in (Any, *JSON_TYPES) or is_declaration(bare)


def scenario_schema() -> Schema:
    """The whole schema, for editors."""

    def chosen_by(key: str, kinds: Mapping[str, type[Step]]) -> Schema:
        choices = [{"const": name, "description": getdoc(kind)} for name, kind in kinds.items()]
        return {
            "required": [key],
            "properties": {key: {"anyOf": choices}},
            "allOf": [
                {
                    "if": {"properties": {key: {"const": name}}, "required": [key]},
                    "then": declaration_schema(kind),
                }
                for name, kind in kinds.items()
            ],
        }

    step = chosen_by("do", STEPS)
    step["properties"]["do"]["anyOf"].append({"const": "check", "description": "A named check."})
    is_check = {"properties": {"do": {"const": "check"}}, "required": ["do"]}
    step["allOf"].append({"if": is_check, "then": chosen_by("name", CHECKS)})
    schema = declaration_schema(Scenario)
    for key in ("steps", "cleanup"):
        schema["properties"][key]["items"] = {"$ref": "#/definitions/step"}
    return {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "twoseat scenario",
        **schema,
        "definitions": {"step": {"type": "object", **step}},
    }
