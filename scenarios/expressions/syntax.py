"""Parse an expression, and refuse what the language does not have before anything runs."""

import ast
import warnings
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from typing import Any

from scenarios.declaration import DeclaredField, Role, declared_fields, unwrap
from scenarios.expressions.errors import ExpressionError, UnsupportedFunction
from scenarios.expressions.functions import (
    FUNCTIONS,
    RECORDING_ATTRIBUTES,
    UNSUPPORTED_FUNCTIONS,
    LogMatches,
)
from scenarios.expressions.library import BUILTINS, METHOD_NAMES, METHODS
from scenarios.expressions.patterns import refuse_mistaken_pattern
from scenarios.game.memory import KINDS
from scenarios.suggestion import closest, suggest

MAX_LENGTH = 50_000
MAX_DEPTH = 100
GLOBALS = frozenset({"saved", *BUILTINS, *FUNCTIONS})
JSON_WORDS = {"true": "True", "false": "False", "null": "None"}
COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)

Reference = tuple[Role, Any]


class _AttributesAsCalls(ast.NodeTransformer):
    """Turns `rec.rows` into `recording_rows(rec)`, since it reads the run as a function does."""

    def visit_Attribute(self, node: ast.Attribute) -> ast.expr:
        self.generic_visit(node)
        if name := RECORDING_ATTRIBUTES.get(node.attr):
            call = ast.Call(ast.Name(name), [node.value])
            return ast.fix_missing_locations(ast.copy_location(call, node))
        return node


@lru_cache(maxsize=4096)
def _parse(source: str) -> tuple[ast.expr, tuple[Reference, ...]]:
    if len(source) > MAX_LENGTH:
        raise ExpressionError(f"the expression is longer than the limit of {MAX_LENGTH} characters")
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # '\d' in a pattern that is not a raw string
            tree = ast.parse(source.strip(), mode="eval").body
        if any(f".{name}" in source for name in RECORDING_ATTRIBUTES):
            tree = _AttributesAsCalls().visit(tree)
    except SyntaxError as error:
        near = (error.text or "")[max((error.offset or 1) - 15, 0) :][:30].strip()
        raise ExpressionError(f"not an expression: {error.msg}, near {near!r}") from None
    except RecursionError, MemoryError:
        raise _too_deep() from None
    except ValueError as error:
        raise ExpressionError(f"not an expression: {error}") from None
    assigned = {node.target.id for node in ast.walk(tree) if isinstance(node, ast.NamedExpr)}
    return tree, tuple(dict.fromkeys(_inspect(tree, frozenset(assigned), 0)))


def parse(source: str) -> ast.expr:
    return _parse(source)[0]


def references_of(source: str) -> tuple[Reference, ...]:
    """The seats, saved values and windows that the expression names outright."""
    return _parse(source)[1]


def is_condition_with_text(source: str) -> bool:
    """Whether it is `condition, 'text'`, as in Python's assert. That tuple is always true."""
    with suppress(ExpressionError):
        match parse(source):
            case ast.Tuple([_, ast.Constant(str()) | ast.JoinedStr()]):
                return True
    return False


def call_without_a_seat(source: str) -> ast.Call | None:
    """A call that takes a seat and is given none, so that it reads seat 0."""
    for node in ast.walk(parse(source)):
        match node:
            case ast.Call(ast.Name(name)) if name in FUNCTIONS:
                given = _arguments(name, node)
                if given is not None and hasattr(FUNCTIONS[name], "index") and "index" not in given:
                    return node
    return None


def _too_deep() -> ExpressionError:
    return ExpressionError(f"the expression is nested deeper than the limit of {MAX_DEPTH}")


def _inspect(node: ast.AST, bound: frozenset[str], depth: int) -> Iterator[Reference]:
    if depth > MAX_DEPTH:
        raise _too_deep()
    match node:
        case ast.Name(name) if name not in bound and name not in GLOBALS:
            raise _unknown_name(name, bound)
        case ast.Attribute(attr=name) if name not in METHOD_NAMES:
            raise ExpressionError(f".{name} is not available in expressions; {_instead_of(name)}")
        case ast.Await() | ast.Yield() | ast.YieldFrom() | ast.comprehension(is_async=1):
            raise ExpressionError("await, async and yield are not available in expressions")
        case ast.Subscript(ast.Name("saved"), ast.Constant(str(key))) if "saved" not in bound:
            yield Role.SAVED, key
        case ast.Call(ast.Name(name)) if name in FUNCTIONS and name not in bound:
            yield from _inspect_call(name, node)
        case ast.Compare(ast.Name(name)) if name in FUNCTIONS and name not in bound:
            raise ExpressionError(f"{name} is a function; call it, with ( )")
        case ast.Lambda(parameters):
            bound |= {arg.arg for arg in ast.walk(parameters) if isinstance(arg, ast.arg)}
    if isinstance(node, COMPREHENSIONS):
        targets = (part for loop in node.generators for part in ast.walk(loop.target))
        bound |= {part.id for part in targets if isinstance(part, ast.Name)}
    # `'x' in saved and saved['x']` asks first, so x need not exist.
    asked = _asked_about(node) if depth == 0 else ()
    for child in ast.iter_child_nodes(node):
        yield from (found for found in _inspect(child, bound, depth + 1) if found not in asked)


def _asked_about(tree: ast.AST) -> set[Reference]:
    asked: set[Reference] = set()
    for node in ast.walk(tree):
        match node:
            case ast.Compare(ast.Constant(key), [ast.In() | ast.NotIn()], [ast.Name("saved")]):
                asked.add((Role.SAVED, key))
            case ast.Call(ast.Attribute(ast.Name("saved"), "get"), [ast.Constant(key), *_]):
                asked.add((Role.SAVED, key))
    return asked


def _instead_of(attribute: str) -> str:
    if meant := closest(attribute, METHOD_NAMES, 0.8):
        return f"did you mean .{meant}?"
    if any(hasattr(kind, attribute) for kind in METHODS):
        return "they have only plain data, and the methods that change nothing"
    return f"a dict's entry, such as an actor's, is written ['{attribute}']"


def _unknown_name(name: str, bound: frozenset[str]) -> ExpressionError:
    if name in UNSUPPORTED_FUNCTIONS:
        return UnsupportedFunction(name)
    if name in JSON_WORDS:
        return ExpressionError(f"unknown name {name!r}; did you mean {JSON_WORDS[name]!r}?")
    return ExpressionError(f"unknown name {name!r}; {suggest(name, GLOBALS | bound)}")


def _usage(name: str) -> str:
    return f"{name}({', '.join(field.name for field in declared_fields(FUNCTIONS[name]))})"


def _arguments(name: str, call: ast.Call) -> dict[str, ast.expr] | None:
    """What is written for each parameter. None if `*` or `**` hides that."""
    if any(isinstance(a, ast.Starred) for a in call.args) or any(not k.arg for k in call.keywords):
        return None
    parameters = [field.name for field in declared_fields(FUNCTIONS[name])]
    if len(call.args) > len(parameters):
        raise ExpressionError(f"too many arguments for {_usage(name)}")
    given = dict(zip(parameters, call.args, strict=False))
    for keyword in call.keywords:
        if keyword.arg not in parameters or keyword.arg in given:
            raise ExpressionError(f"{_usage(name)} cannot take {keyword.arg}= here")
        given[keyword.arg] = keyword.value
    return given


def _inspect_call(name: str, call: ast.Call) -> Iterator[Reference]:
    if (given := _arguments(name, call)) is None:
        return
    for field in declared_fields(FUNCTIONS[name]):
        match given.get(field.name):
            case None if field.required:
                raise ExpressionError(f"{_usage(name)} needs its {field.name}")
            case None:
                yield from _inspect_argument(name, field, field.default)
            case ast.Constant(value):
                yield from _inspect_argument(name, field, value)


def _inspect_argument(name: str, field: DeclaredField, value: Any) -> Iterator[Reference]:
    notes = unwrap(field.hint)[1]
    if Role.SEAT in notes and not isinstance(value, int):
        reason = f"is a seat's number, not {value!r}"
        raise ExpressionError(f"the {field.name} of {_usage(name)} {reason}")
    if field.name == "kind" and value not in KINDS:
        raise ExpressionError(f"unknown kind {value!r}; {suggest(str(value), KINDS)}")
    if field.name == "pattern":
        refuse_mistaken_pattern(name, str(value))
        if name == LogMatches.called:
            compile_pattern(str(value))
    if value is not None:
        yield from ((note, value) for note in notes if isinstance(note, Role))


def compile_pattern(pattern: str) -> Any:
    import regex

    # The regex package unrolls a counted repeat, so a huge count exhausts memory.
    unrolled = 1
    for count in regex.findall(r"(?<!\\)\{(\d+)[,}]", pattern):
        unrolled = unrolled * max(int(count[:9]), 1) if ")" in pattern else int(count[:9])
        if unrolled > 1_000_000 and regex.search(r"\)\{|\{\d{7}", pattern):
            raise ExpressionError(f"the pattern {pattern[:60]!r} repeats too many times")
    try:
        return regex.compile(pattern)
    except (regex.error, RecursionError) as error:
        raise ExpressionError(f"bad regular expression {pattern[:60]!r}: {error}") from None
