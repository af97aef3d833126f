"""The builtins, methods and operators that expressions may use. None of them changes a value."""

import ast
import operator
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from string import Formatter
from typing import Any

from scenarios.expressions.budget import MAX_INT_BITS, WorkBudget, too_large_a_number
from scenarios.expressions.callables import Named
from scenarios.expressions.errors import ExpressionError

MAX_WIDTH = 10_000


def _power(base: Any, exponent: Any) -> Any:
    whole = isinstance(base, int) and isinstance(exponent, int)
    if whole and (abs(base).bit_length() - 1) * exponent > MAX_INT_BITS:
        raise too_large_a_number()
    return base**exponent


def _shift_left(value: Any, bits: Any) -> Any:
    if isinstance(bits, int) and bits > MAX_INT_BITS:
        raise too_large_a_number()
    return value << bits


def _check_widths(numbers: Iterable[Any]) -> None:
    if any(abs(int(number)) > MAX_WIDTH for number in numbers):
        raise ExpressionError(f"a width or precision is over the limit of {MAX_WIDTH}")


def _round(number: Any, ndigits: Any = None) -> Any:
    _check_widths([ndigits or 0])
    return round(number, ndigits)


def format_value(value: Any, spec: str = "") -> str:
    _check_widths(re.findall(r"\d+", spec))
    return format(value, spec)


def _sum(values: Iterable[Any], start: Any = 0) -> Any:
    if isinstance(start, list | tuple):  # the builtin would copy the total for each part
        return type(start)([*start, *(item for part in values for item in part)])
    return sum(values, start)


BUILTINS: dict[str, Any] = {
    "abs": abs,
    "all": all,
    "any": any,
    "bin": bin,
    "bool": bool,
    "chr": chr,
    "dict": dict,
    "divmod": divmod,
    "enumerate": lambda values, start=0: list(enumerate(values, start)),
    "filter": lambda keep, values: list(filter(keep, values)),
    "float": float,
    "format": format_value,
    "frozenset": frozenset,
    "hex": hex,
    "int": int,
    "isinstance": isinstance,
    "iter": list,
    "len": len,
    "list": list,
    "map": lambda function, *lists: list(map(function, *lists, strict=False)),
    "max": max,
    "min": min,
    "next": lambda values, *default: next(iter(values), *default),
    "ord": ord,
    "pow": _power,
    "range": range,
    "repr": repr,
    "reversed": lambda values: list(reversed(values)),
    "round": _round,
    "set": set,
    "sorted": sorted,
    "str": str,
    "sum": _sum,
    "tuple": tuple,
    "zip": lambda *lists: list(zip(*lists, strict=False)),
}

_SET_METHODS = "copy difference intersection isdisjoint issubset issuperset symmetric_difference"
METHODS = {
    kind: frozenset(names.split())
    for kind, names in {
        str: "capitalize casefold center count endswith find format index isalnum isalpha isdigit "
        "islower isnumeric isspace isupper join ljust lower lstrip partition removeprefix "
        "removesuffix replace rfind rindex rjust rpartition rsplit rstrip split splitlines "
        "startswith strip title upper zfill",
        list: "copy count index",
        tuple: "count index",
        dict: "copy get items keys values",
        set: f"{_SET_METHODS} union",
        frozenset: f"{_SET_METHODS} union",
        int: "bit_count bit_length",
        float: "is_integer",
    }.items()
}
CONSTRUCTORS: dict[tuple[str, str], Callable[..., Any]] = {
    ("dict", "fromkeys"): dict.fromkeys,
    ("int", "from_bytes"): int.from_bytes,
}
METHOD_NAMES = frozenset(name for _, name in CONSTRUCTORS).union(*METHODS.values())

OPERATORS: dict[type[ast.AST], Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.MatMult: operator.matmul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: _power,
    ast.LShift: _shift_left,
    ast.RShift: operator.rshift,
    ast.BitOr: operator.or_,
    ast.BitXor: operator.xor,
    ast.BitAnd: operator.and_,
    ast.Not: operator.not_,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
    ast.Invert: operator.invert,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Is: operator.is_,
    ast.IsNot: operator.is_not,
    ast.In: lambda item, values: item in values,
    ast.NotIn: lambda item, values: item not in values,
}


class _DataFormatter(Formatter):
    """str.format, less its way of reaching attributes."""

    def get_field(self, field_name: str, args: Sequence[Any], kwargs: Mapping[str, Any]) -> Any:
        if "." in re.sub(r"\[[^\]]*\]", "", field_name):
            raise ExpressionError(f"format cannot reach attributes, as {{{field_name}}} tries to")
        return super().get_field(field_name, args, kwargs)

    def format_field(self, value: Any, format_spec: str) -> str:
        return format_value(value, format_spec)


def afford_operation(budget: WorkBudget, kind: ast.operator, left: Any, right: Any) -> None:
    """Pay in advance for the operators whose result can dwarf their operands."""
    if isinstance(kind, ast.Mult):
        for repeated, times in ((left, right), (right, left)):
            if isinstance(repeated, str | bytes | list | tuple) and isinstance(times, int):
                each = len(repeated) if isinstance(repeated, str) else budget.size(repeated)
                budget.afford(each * times)
    elif isinstance(kind, ast.Mod) and isinstance(left, bytes):
        raise ExpressionError("% formatting of bytes is not available in expressions")
    elif isinstance(kind, ast.Mod) and isinstance(left, str):
        specs = re.findall(r"%(?:\(.*?\))?([-+ #\d.*]*)", left.replace("%%", ""))
        if "*" in "".join(specs) or re.search(r"%\([^)]*\(", left):
            raise ExpressionError("* and nested ( ) are not available in % formatting")
        _check_widths(re.findall(r"\d+", " ".join(specs)))
        budget.afford(len(specs) * (budget.size(right) + MAX_WIDTH))


def call_method(
    budget: WorkBudget, owner: Any, name: str, args: list[Any], kwargs: dict[str, Any]
) -> Any:
    if isinstance(owner, Named):  # as in key=str.lower
        if constructor := CONSTRUCTORS.get((owner.name, name)):
            budget.afford(budget.size(args))
            return budget.keep(constructor(*args, **kwargs))
        if not args or type(args[0]) is not BUILTINS.get(owner.name):
            raise ExpressionError(f"{owner.name}.{name} needs a {owner.name} as its first argument")
        owner, *args = args
    if name not in METHODS.get(type(owner), ()):
        raise ExpressionError(f"a {type(owner).__name__} has no .{name}() in expressions")
    if name == "get":
        return owner.get(*args, **kwargs)
    budget.spend(budget.size(owner) // 8)
    if name == "format":
        budget.afford(owner.count("{") * (budget.size([*args, kwargs]) + MAX_WIDTH))
        return _DataFormatter().vformat(owner, args, kwargs)
    if name in ("center", "ljust", "rjust", "zfill"):
        _check_widths(args[:1])
    elif name == "replace" and len(args) > 1:
        budget.afford(owner.count(args[0]) * len(args[1]))
    elif name == "join" and args:
        args = [list(args[0]), *args[1:]]
        budget.afford(len(owner) * len(args[0]) + budget.size(args[0]))
    elif name in ("split", "rsplit", "splitlines") or name.endswith("strip"):
        budget.afford(len(owner) * (4 + sum(len(a) for a in args if isinstance(a, str)) // 16))
    return budget.keep(getattr(owner, name)(*args, **kwargs))
