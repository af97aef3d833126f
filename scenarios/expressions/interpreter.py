"""Evaluate an expression.

This walks the syntax tree instead of calling `eval`, so an expression holds only plain data and
can reach nothing else, and each piece of its work is paid for from a budget.
"""

import ast
from collections import ChainMap
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import partial
from itertools import islice
from typing import Any

from scenarios.expressions.budget import ITEM_SIZE, STEP_WORK, WorkBudget
from scenarios.expressions.callables import Lambda, Method, Named, Scope, bind, require_data
from scenarios.expressions.errors import ExpressionError, Interruption, MissingReads, Read
from scenarios.expressions.functions import FUNCTIONS, Function, Peek, PeekAt
from scenarios.expressions.library import (
    BUILTINS,
    OPERATORS,
    afford_operation,
    call_method,
    format_value,
)
from scenarios.expressions.spelling import show, source_of
from scenarios.expressions.syntax import parse

Answer = Callable[[Function], Any]
CONVERSIONS: dict[int, Callable[[Any], Any]] = {ord("s"): str, ord("r"): repr, ord("a"): ascii}
MAX_READS = 100_000
PEEKS = (Peek.called, PeekAt.called)
FEWEST_AHEAD = 31  # with the one that is needed, they fill a call of kh2ctl
SCALAR_BUILTINS = ("bool", "format", "int", "repr", "str")


class Interpreter:
    """`answer` gives the value of each call to a declared function."""

    def __init__(self, saved: Mapping[str, Any], answer: Answer) -> None:
        self._saved, self._answer = saved, answer
        self._budget = WorkBudget()

    def run(self, source: str) -> Any:
        try:
            return require_data(self.value(parse(source), ChainMap()))
        except ExpressionError, Interruption:
            raise
        except RecursionError:
            raise ExpressionError("the expression was stopped because it nests too deep") from None
        except KeyError as error:
            raise ExpressionError(f"there is no entry {str(error)[:200]}") from None
        except Exception as error:
            raise ExpressionError(f"{type(error).__name__}: {str(error)[:200]}") from None

    def value(self, node: ast.expr, scope: Scope) -> Any:
        self._budget.spend(STEP_WORK)
        return _HANDLERS[type(node)](self, node, scope)

    def _each(self, work: Iterable[tuple[ast.expr, Scope]]) -> list[Any]:
        """Evaluate every one, and ask for all of their missing reads at once."""
        values: list[Any] = []
        missing: dict[Read, None] = {}
        ahead: list[Read] = []
        try:
            for node, scope in work:
                try:
                    if isinstance(node, ast.Starred):
                        values += self._items(self.value(node.value, scope))
                    else:
                        values.append(self.value(node, scope))
                except MissingReads as error:
                    missing |= dict.fromkeys(error.reads)
                    ahead += error.ahead
                    if len(missing) > MAX_READS:
                        break
        except Exception:
            if not missing:  # otherwise it is met again, in its turn, once the reads are made
                raise
        if missing:
            raise MissingReads(*missing, ahead=ahead)
        return values

    def _all(self, nodes: Iterable[ast.expr], scope: Scope) -> list[Any]:
        return self._each((node, scope) for node in nodes)

    def _items(self, values: Any) -> Iterator[Any]:
        for item in _in_order(values):
            self._budget.spend(STEP_WORK)
            yield item

    def _collect(self, kind: Callable[[list[Any]], Any], items: list[Any]) -> Any:
        return kind(self._budget.keep(list(map(require_data, items))))

    def _name(self, node: ast.Name, scope: Scope) -> Any:
        for names in scope.maps:
            if node.id in names:
                return names[node.id]
        if node.id == "saved":
            return self._saved
        if node.id in FUNCTIONS or node.id in BUILTINS:
            return Named(node.id)
        raise ExpressionError(f"{node.id!r} is used before it has a value")

    def _assign(self, node: ast.NamedExpr, scope: Scope) -> Any:
        scope.maps[-1][node.target.id] = value = self.value(node.value, scope)
        return value

    def _condition(self, node: ast.expr, scope: Scope) -> Any:
        return require_data(self.value(node, scope))

    def _bool_op(self, node: ast.BoolOp, scope: Scope) -> Any:
        is_or = isinstance(node.op, ast.Or)
        for operand in node.values:
            # `tests or [False]` chooses a list, and tests nothing.
            value = self.value(operand, scope) if is_or else self._condition(operand, scope)
            if bool(require_data(value)) == is_or:
                break
        return value

    def _bin_op(self, node: ast.BinOp, scope: Scope) -> Any:
        left, right = self._all((node.left, node.right), scope)
        afford_operation(self._budget, node.op, left, right)
        self._budget.spend((self._budget.size(left) + self._budget.size(right)) // 8)
        return self._budget.keep(OPERATORS[type(node.op)](left, right))

    def _compare(self, node: ast.Compare, scope: Scope) -> bool:
        left, right = self._all((node.left, node.comparators[0]), scope)
        for position, comparison in enumerate(node.ops):
            if position:
                left, right = right, self.value(node.comparators[position], scope)
            if not self._holds(comparison, left, right):
                return False
        return True

    def _holds(self, comparison: ast.cmpop, left: Any, right: Any) -> bool:
        hashed = isinstance(comparison, ast.In | ast.NotIn) and isinstance(right, set | dict)
        self._budget.spend(self._budget.size(left if hashed else right) // 16)
        return bool(OPERATORS[type(comparison)](left, right))

    def _subscript(self, node: ast.Subscript, scope: Scope) -> Any:
        values, key = self._all((node.value, node.slice), scope)
        if isinstance(key, slice):
            part = values[key]  # its items are shared, so only its length is paid for
            self._budget.spend(len(part) * (1 if isinstance(part, str) else ITEM_SIZE))
            return part
        self._budget.spend(self._budget.size(key))
        try:
            return values[key]
        except LookupError, TypeError:
            raise ExpressionError(_no_such_entry(node.value, values, key)) from None

    def _slice(self, node: ast.Slice, scope: Scope) -> slice:
        bounds = (node.lower, node.upper, node.step)
        return slice(*(bound and self.value(bound, scope) for bound in bounds))

    def _dict(self, node: ast.Dict, scope: Scope) -> Any:
        keys = iter(self._collect(list, self._all(filter(None, node.keys), scope)))
        built: dict[Any, Any] = {}
        values = self._collect(list, self._all(node.values, scope))
        for key, value in zip(node.keys, values, strict=True):
            built.update({next(keys): value} if key else {**value})
        return built

    def _loops[T](
        self, loops: list[ast.comprehension], scope: Scope, result: Callable[[Scope], T]
    ) -> Iterator[T]:
        loop, *inner = loops

        def results_for(item: Any) -> Iterable[T]:
            names = scope.new_child(bind(loop.target, item, self._items))
            if not all(self._condition(condition, names) for condition in loop.ifs):
                return ()
            return self._loops(inner, names, result) if inner else (result(names),)

        items = self._items(self.value(loop.iter, scope))
        for done, item in enumerate(items):
            try:
                yield from results_for(item)
            except MissingReads as missing:
                # Each round of reads starts the evaluation again, so the rounds must be few.
                if missing.reads[0].what in PEEKS:
                    later = islice(items, max(done, FEWEST_AHEAD))
                    missing.ahead += _peeks_ahead(results_for, later)
                raise

    def _comprehension(self, node: ast.ListComp | ast.SetComp, scope: Scope) -> Any:
        items = self._each(self._loops(node.generators, scope, lambda names: (node.elt, names)))
        return self._collect(list if isinstance(node, ast.ListComp) else set, items)

    def _dict_comprehension(self, node: ast.DictComp, scope: Scope) -> Any:
        pair = ast.Tuple([node.key, node.value], ast.Load())
        pairs = self._each(self._loops(node.generators, scope, lambda names: (pair, names)))
        return self._collect(dict, pairs)

    def _generator(self, node: ast.GeneratorExp, scope: Scope) -> Iterator[Any]:
        for value in self._loops(node.generators, scope, partial(self.value, node.elt)):
            self._budget.spend(self._budget.size(require_data(value)) - ITEM_SIZE)
            yield value

    def _formatted(self, node: ast.FormattedValue, scope: Scope) -> Any:
        value = self.value(node.value, scope)
        self._budget.afford(self._budget.size(value))
        if node.conversion in CONVERSIONS:
            value = CONVERSIONS[node.conversion](value)
        spec = self.value(node.format_spec, scope) if node.format_spec else ""
        return self._budget.keep(format_value(value, spec))

    def _call(self, node: ast.Call, scope: Scope) -> Any:
        callee, *args = self._all((node.func, *node.args), scope)
        kwargs: dict[str, Any] = {}
        for keyword in node.keywords:
            value = self.value(keyword.value, scope)
            kwargs |= {keyword.arg: value} if keyword.arg else value
        return self._apply(callee, *args, **kwargs)

    def _apply(self, callee: Any, /, *args: Any, **kwargs: Any) -> Any:
        self._budget.spend(STEP_WORK)
        if isinstance(callee, Lambda):
            return self.value(callee.node.body, callee.scope_for(args, kwargs))
        if callee == Named("len"):
            return len(*args, **kwargs)
        if callee == Named("isinstance"):
            return isinstance(args[0], _types_named(*args[1:]))
        self._budget.afford(sum(map(self._budget.size, (*args, *kwargs.values()))) // 4)
        if isinstance(callee, Method):
            if callee.name in ("join", "fromkeys") and args:
                args = (_in_order(args[0]), *args[1:])
            return call_method(self._budget, callee.owner, callee.name, list(args), kwargs)
        if not isinstance(callee, Named):
            raise ExpressionError(f"a {type(callee).__name__} cannot be called")
        if callee.name not in FUNCTIONS:
            return self._builtin(callee.name, args, kwargs)
        self._budget.spend(20 * STEP_WORK)
        return self._function(FUNCTIONS[callee.name](*args, **kwargs))

    def _function(self, call: Function) -> Any:
        return self._answer(call)

    def _builtin(self, name: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        if name in ("map", "filter") and args and args[0] is not None:
            args = (partial(self._apply, args[0]), *args[1:])
        if kwargs.get("key") is not None and name != "dict":
            kwargs["key"] = partial(self._apply, kwargs["key"])
        if name not in SCALAR_BUILTINS:
            spread = (argument for argument in args if isinstance(argument, str | range))
            self._budget.afford(ITEM_SIZE * sum(map(len, spread)))
            args = tuple(map(_in_order, args))
        result = BUILTINS[name](*args, **kwargs)
        return result if isinstance(result, range) else self._budget.keep(result)

    def _lambda(self, node: ast.Lambda, scope: Scope) -> Lambda:
        return Lambda(node, scope, self._all(node.args.defaults, scope))


def _peeks_ahead(results_for: Callable[[Any], Iterable[Any]], items: Iterable[Any]) -> list[Read]:
    wanted: list[Read] = []
    with suppress(Exception):  # it is met again if the loop gets that far
        for item in items:
            try:
                list(results_for(item))
            except MissingReads as missing:
                wanted += (*missing.reads, *missing.ahead)
    return [read for read in wanted if read.what in PEEKS]


def _no_such_entry(node: ast.expr, values: Any, key: Any) -> str:
    if isinstance(values, dict):
        has = f"its keys are {', '.join(show(name) for name in islice(values, 20)) or 'none'}"
    else:
        has = f"it is {show(values)}"
    return f"{source_of(node)} has no entry {show(key)}; {has}"


def _in_order(values: Any) -> Any:
    """The order of a set differs between processes, and the judge must agree with the runner."""
    return sorted(values, key=repr) if isinstance(values, set | frozenset) else values


def _types_named(names: Any) -> Any:
    if isinstance(names, tuple):
        return tuple(map(_types_named, names))
    if not isinstance(names, Named):
        raise ExpressionError("isinstance needs a type, such as int or str")
    return BUILTINS.get(names.name)


_HANDLERS: dict[type[ast.expr], Callable[[Interpreter, Any, Scope], Any]] = {
    ast.Constant: lambda self, node, scope: node.value,
    ast.Name: Interpreter._name,
    ast.NamedExpr: Interpreter._assign,
    ast.Attribute: lambda self, node, scope: Method(self.value(node.value, scope), node.attr),
    ast.BoolOp: Interpreter._bool_op,
    ast.BinOp: Interpreter._bin_op,
    ast.UnaryOp: lambda self, node, scope: OPERATORS[type(node.op)](
        self._condition(node.operand, scope)
    ),
    ast.IfExp: lambda self, node, scope: self.value(
        node.body if self._condition(node.test, scope) else node.orelse, scope
    ),
    ast.Compare: Interpreter._compare,
    ast.Subscript: Interpreter._subscript,
    ast.Slice: Interpreter._slice,
    ast.List: lambda self, node, scope: self._collect(list, self._all(node.elts, scope)),
    ast.Tuple: lambda self, node, scope: self._collect(tuple, self._all(node.elts, scope)),
    ast.Set: lambda self, node, scope: self._collect(set, self._all(node.elts, scope)),
    ast.Dict: Interpreter._dict,
    ast.ListComp: Interpreter._comprehension,
    ast.SetComp: Interpreter._comprehension,
    ast.DictComp: Interpreter._dict_comprehension,
    ast.GeneratorExp: Interpreter._generator,
    ast.JoinedStr: lambda self, node, scope: self._collect("".join, self._all(node.values, scope)),
    ast.FormattedValue: Interpreter._formatted,
    ast.Call: Interpreter._call,
    ast.Lambda: Interpreter._lambda,
}
