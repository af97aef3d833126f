"""The reference page, written from the declarations."""

import json
from collections.abc import Iterable, Iterator, Sequence
from inspect import getdoc
from types import ModuleType
from typing import Any

from scenarios.declaration import (
    Declaration,
    DeclaredField,
    declared_fields,
    is_declaration,
    to_json,
    unwrap,
)
from scenarios.expressions.functions import FUNCTIONS, UNSUPPORTED_FUNCTIONS
from scenarios.expressions.library import BUILTINS, METHODS
from scenarios.format.route import ROUTE_STEPS, Route, RouteStep
from scenarios.format.scenario import Scenario
from scenarios.format.step import CHECKS, STEPS, Step
from scenarios.format.steps import FAMILIES, UNSUPPORTED_STEPS


def _names(names: Iterable[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)


def _nested(field: DeclaredField) -> type[Declaration] | None:
    bare = unwrap(field.hint)[0]
    inner: Any = unwrap(getattr(bare, "__args__", [bare])[0])[0]
    return inner if is_declaration(inner) and inner is not Step else None


def _rows(fields: Iterable[DeclaredField], prefix: str = "") -> Iterator[str]:
    for field in fields:
        default = "**required**" if field.required else f"`{json.dumps(to_json(field.default))}`"
        yield f"| `{prefix}{field.key}` | {default.replace('`null`', '')} | {field.meaning} |"
        if inner := _nested(field):
            yield from _rows(declared_fields(inner), f"{field.key}.")


def _table(kind: type[Declaration], shared: type[Declaration] | None = None) -> list[str]:
    inherited: Sequence[DeclaredField] = declared_fields(shared) if shared else ()
    rows = list(_rows(field for field in declared_fields(kind) if field not in inherited))
    return ["| Field | Default | Meaning |", "|---|---|---|", *rows, ""] if rows else []


def _entries(kinds: Iterable[type[Declaration]], shared: type[Declaration]) -> Iterator[str]:
    for kind in kinds:
        yield from (f"### `{kind.called}`", "", getdoc(kind) or "", "", *_table(kind, shared))


def _family(family: ModuleType) -> Iterator[str]:
    yield from (f"## Steps: {(getdoc(family) or '').rstrip('.').lower()}", "")
    yield from _entries((s for s in STEPS.values() if s.__module__ == family.__name__), Step)


def _signature(name: str) -> str:
    fields = declared_fields(FUNCTIONS[name])
    parameters = (f.name if f.required else f"{f.name}={f.default!r}" for f in fields)
    return f"`{name}({', '.join(parameters)})`"


def _refusals() -> Iterator[str]:
    yield f"| Steps | {_names(UNSUPPORTED_STEPS)} |"
    yield f"| Functions | {_names(UNSUPPORTED_FUNCTIONS)} |"
    for noun, kinds in (("step", STEPS), ("route step", ROUTE_STEPS)):
        for name, kind in kinds.items():
            if kind.unsupported:
                yield f"| Fields of {noun} `{name}` | {_names(kind.unsupported)} |"


def reference_page() -> str:
    lines = [
        "# Scenario reference",
        "",
        "`scenarios generate` writes this page from the declarations in `scenarios/`.",
        "[Writing scenarios](scenarios.md) explains how the parts fit together.",
        "",
        "## Top level",
        "",
        *_table(Scenario),
        "## Every step",
        "",
        "`do` names the step. Each may also have:",
        "",
        *_table(Step),
        *(line for family in FAMILIES for line in _family(family)),
        "## Checks",
        "",
        'A check is the step `{"do": "check", "name": NAME, ...}`. See [their rules](checks.md).',
        "",
        *_entries(CHECKS.values(), Step),
        "## Expression functions",
        "",
        "`index` is the seat. `window` limits a log search to a window's lines.",
        "",
        "| Function | Gives |",
        "|---|---|",
        *(
            f"| {_signature(n)} | {' '.join((getdoc(f) or '').split())} |"
            for n, f in FUNCTIONS.items()
        ),
        "",
        f"Builtins: {_names(BUILTINS)}.",
        "",
        "| Type | Methods |",
        "|---|---|",
        *(f"| `{kind.__name__}` | {_names(sorted(names))} |" for kind, names in METHODS.items()),
        "",
        "## Route files",
        "",
        *_table(Route),
        "Each route step may have:",
        "",
        *_table(RouteStep),
        *_entries(ROUTE_STEPS.values(), RouteStep),
        "## Refused by name",
        "",
        "Validation refuses these parts of the existing format. A missing step can be added as",
        "[your own](own-steps.md).",
        "",
        "| Kind | Names |",
        "|---|---|",
        *_refusals(),
    ]
    return "\n".join(lines) + "\n"
