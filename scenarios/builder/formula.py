"""Write expressions with Python's operators, so that none is pasted together from strings."""

import ast
from collections.abc import Callable
from enum import Enum
from typing import Any, NoReturn

from scenarios.declaration import declared_fields
from scenarios.expressions import functions
from scenarios.expressions.functions import Function


def _tree(value: Any) -> ast.expr:
    if isinstance(value, Formula):
        return ast.parse(str.__str__(value), mode="eval").body
    if isinstance(value, list | tuple):
        # A Location is a named tuple here, and a list in expressions.
        kind = ast.Tuple if type(value) is tuple else ast.List
        return kind(list(map(_tree, value)), ast.Load())
    return ast.Constant(value.value if isinstance(value, Enum) else value)


def _source_tree(value: Any) -> ast.expr:
    """Read a string as an expression: as a text literal it would always be true."""
    return _tree(Formula(value.strip()) if isinstance(value, str) else value)


def _formula(tree: ast.expr) -> Formula:
    return Formula(ast.unparse(tree))


def _comparison(kind: type[ast.cmpop]) -> Callable[[Formula, Any], Formula]:
    return lambda left, right: _formula(ast.Compare(_tree(left), [kind()], [_tree(right)]))


def _arithmetic(kind: type[ast.operator]) -> Callable[[Formula, Any], Formula]:
    return lambda left, right: _formula(ast.BinOp(_tree(left), kind(), _tree(right)))


def _joined(kind: type[ast.boolop], *conditions: str) -> Formula:
    if not all(isinstance(condition, str) for condition in conditions):
        raise TypeError(
            "& and | join conditions, each in brackets, as in (hp(0) > 0) & (hp(1) > 0); "
            "to test bits, write the expression as a string"
        )
    first, *rest = map(_source_tree, conditions)
    flat = first.values if isinstance(first, ast.BoolOp) and type(first.op) is kind else [first]
    return _formula(ast.BoolOp(kind(), [*flat, *rest]) if rest else first)


class Formula(str):
    """An expression's source. Combine with comparisons, arithmetic, [ ], and & | ~ for logic."""

    __eq__ = _comparison(ast.Eq)  # type: ignore[assignment]
    __ne__ = _comparison(ast.NotEq)  # type: ignore[assignment]
    __lt__ = _comparison(ast.Lt)  # type: ignore[assignment]
    __le__ = _comparison(ast.LtE)  # type: ignore[assignment]
    __gt__ = _comparison(ast.Gt)  # type: ignore[assignment]
    __ge__ = _comparison(ast.GtE)  # type: ignore[assignment]
    __add__ = _arithmetic(ast.Add)
    __sub__ = _arithmetic(ast.Sub)
    __mul__ = _arithmetic(ast.Mult)
    __mod__ = _arithmetic(ast.Mod)
    __truediv__ = _arithmetic(ast.Div)
    __hash__ = str.__hash__

    def __and__(self, other: str) -> Formula:
        return all_of(self, other)

    def __or__(self, other: str) -> Formula:
        return any_of(self, other)

    def __rand__(self, left: Any) -> Formula:
        return all_of(left, self)

    def __ror__(self, left: Any) -> Formula:
        return any_of(left, self)

    def __radd__(self, left: Any) -> Formula:
        return _arithmetic(ast.Add)(left, self)

    def __rsub__(self, left: Any) -> Formula:
        return _arithmetic(ast.Sub)(left, self)

    def __rmul__(self, left: Any) -> Formula:
        return _arithmetic(ast.Mult)(left, self)

    def __invert__(self) -> Formula:
        return _formula(ast.UnaryOp(ast.Not(), _tree(self)))

    def __getitem__(self, key: Any) -> Formula:
        return _formula(ast.Subscript(_tree(self), _tree(key), ast.Load()))

    def __bool__(self) -> NoReturn:
        raise TypeError("a formula has no value until the run: use &, | and ~, not and, or and not")


def _call(name: str, *args: Any, **keywords: Any) -> Formula:
    named = [ast.keyword(key, _tree(value)) for key, value in keywords.items()]
    return _formula(ast.Call(ast.Name(name), list(map(_tree, args)), named))


def _function[**P](kind: Callable[P, Function]) -> Callable[P, Formula]:
    def call(*args: P.args, **keywords: P.kwargs) -> Formula:
        declared = kind(*args, **keywords)
        values = [getattr(declared, field.name) for field in declared_fields(type(declared))]
        while values and values[-1] is None:
            values.pop()
        return _call(declared.called, *values)

    call.__doc__ = kind.__doc__
    return call


actor = _function(functions.ActorNamed)
actors = _function(functions.Actors)
clone = _function(functions.Clone)
enemies = _function(functions.Enemies)
enemy_clear = _function(functions.EnemyClear)
enemy_hps = _function(functions.EnemyHps)
exists = _function(functions.Exists)
hp = _function(functions.OwnHp)
location = _function(functions.LocationOf)
log_count = _function(functions.LogCount)
log_matches = _function(functions.LogMatches)
me = _function(functions.Me)
mission = _function(functions.MissionOf)
peek = _function(functions.Peek)
peek_at = _function(functions.PeekAt)
pos = _function(functions.Pos)
room = _function(functions.Room)
recovery_proof = _function(functions.RecoveryProof)
pause_relay = _function(functions.PauseRelay)
runtime_log = _function(functions.RuntimeLog)
dist = _function(functions.Dist)
bridge = _function(functions.Bridge)
recording_rows = _function(functions.RecordingRows)
recording_heads = _function(functions.RecordingHeads)
puppet_error = _function(functions.PuppetError)
jitter_stats = _function(functions.JitterStats)
downed_wave_order = _function(functions.DownedWaveOrder)


def saved(name: str) -> Formula:
    return Formula("saved")[name]


def length(values: str) -> Formula:
    return _call("len", _formula(_source_tree(values)))


def all_of(*conditions: str) -> Formula:
    return _joined(ast.And, *conditions)


def any_of(*conditions: str) -> Formula:
    return _joined(ast.Or, *conditions)


def where(values: str, keep: Callable[[Formula], str]) -> Formula:
    """The items for which `keep` holds, such as `where(enemies(0), lambda e: e["hp"] > 0)`."""
    # A fresh name for each level of nesting.
    depth = str.count(keep(Formula("None")), " for item")
    item = Formula(f"item{depth or ''}")
    loop = ast.comprehension(_tree(item), _source_tree(values), [_source_tree(keep(item))], 0)
    return _formula(ast.ListComp(_tree(item), [loop]))


def logged(text: str, *seats: int, window: str | None = None) -> Formula:
    """Whether each of these seats has logged a line with this text."""
    return all_of(*(log_count(text, seat, window) > 0 for seat in seats or (0,)))


def ground_position(someone: Formula) -> Formula:
    """An actor's `[x, z]`."""
    return _formula(_tree([someone["position"]["x"], someone["position"]["z"]]))
