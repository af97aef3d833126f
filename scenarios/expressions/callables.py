"""Stand-ins for functions, methods and lambdas, so that an expression holds no Python object."""

import ast
from collections import ChainMap
from collections.abc import Callable, Iterable, Mapping, Sequence
from types import GeneratorType
from typing import Any

from scenarios.expressions.errors import ExpressionError

Scope = ChainMap[str, Any]


class _Callable:
    def __bool__(self) -> bool:
        """Python would say true, and `assert enemies` would always pass."""
        raise ExpressionError(f"{self!r} is neither true nor false; call it, with ( )")


class Named(_Callable):
    """A builtin or a declared function."""

    def __init__(self, name: str) -> None:
        self.name = name

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Named) and other.name == self.name

    def __hash__(self) -> int:
        return hash(self.name)

    def __repr__(self) -> str:
        return f"<function {self.name}>"


class Method(_Callable):
    def __init__(self, owner: Any, name: str) -> None:
        self.owner, self.name = owner, name

    def __repr__(self) -> str:
        return f"<method {self.name}>"


class Lambda(_Callable):
    def __init__(self, node: ast.Lambda, scope: Scope, defaults: Sequence[Any]) -> None:
        self.node, self.scope, self.defaults = node, scope, defaults

    def __repr__(self) -> str:
        return "<lambda>"

    def scope_for(self, args: Sequence[Any], kwargs: Mapping[str, Any]) -> Scope:
        declared = self.node.args
        names = [parameter.arg for parameter in (*declared.posonlyargs, *declared.args)]
        given = dict(zip(reversed(names), reversed(self.defaults), strict=False))
        others = {name: v for name, v in kwargs.items() if declared.kwarg and name not in names}
        given |= dict(zip(names, args, strict=False))
        given |= {name: value for name, value in kwargs.items() if name not in others}
        if set(given) != set(names) or (len(args) > len(names) and not declared.vararg):
            raise ExpressionError(f"the lambda takes ({', '.join(names)}), and was given otherwise")
        if declared.vararg:
            given[declared.vararg.arg] = tuple(args[len(names) :])
        if declared.kwarg:
            given[declared.kwarg.arg] = others
        return self.scope.new_child(given)


def require_data(value: Any) -> Any:
    """A generator is always true and can be read only once, so it must be used where it stands."""
    if type(value) is GeneratorType:
        raise ExpressionError("a generator is not a value; wrap it in all(), any() or [ ]")
    return value


def bind(target: ast.expr, value: Any, items: Callable[[Any], Iterable[Any]]) -> dict[str, Any]:
    """The names that a comprehension's `for` gives to one item."""
    if isinstance(target, ast.Name):
        return {target.id: value}
    if not isinstance(target, ast.Tuple | ast.List):
        raise ExpressionError("a comprehension can only assign to names")
    targets, values = list(target.elts), list(items(value))
    for position, part in enumerate(targets):
        if isinstance(part, ast.Starred) and len(values) >= len(targets) - 1:
            rest = slice(position, len(values) - (len(targets) - position - 1))
            targets[position], values[rest] = part.value, [values[rest]]
    if len(values) != len(targets):
        raise ExpressionError(f"cannot unpack {len(values)} values into {len(targets)} names")
    bound: dict[str, Any] = {}
    for part, item in zip(targets, values, strict=True):
        bound |= bind(part, item, items)
    return bound
