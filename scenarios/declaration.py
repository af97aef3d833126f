"""How a step, check or expression function is declared.

A declaration is a frozen dataclass. Its docstring is its meaning, and each field is annotated
with its type and a sentence. The schema, validation, reference pages and builder derive from it.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import MISSING, Field, FrozenInstanceError, dataclass, fields
from enum import Enum, auto
from functools import cache
from inspect import Parameter, Signature
from operator import attrgetter
from types import NoneType, UnionType
from typing import (
    Annotated,
    Any,
    ClassVar,
    NamedTuple,
    Self,
    Union,
    dataclass_transform,
    get_args,
    get_origin,
)

from scenarios.documents import KeyPath


class Limits(NamedTuple):
    """Bounds on a number, or on the length of a list or text."""

    least: float | None = None
    most: float | None = None


class Role(Enum):
    """What a value refers to, so that validation can follow the reference."""

    SEAT = auto()
    EXPRESSION = auto()
    SAVED = auto()
    WINDOW = auto()
    MOMENT = auto()


DAY_MS = 86_400_000
Seat = Annotated[int, Role.SEAT, Limits(0)]
Seats = Sequence[Seat]
Expression = Annotated[str, Role.EXPRESSION]
SavedName = Annotated[str, Role.SAVED]
WindowName = Annotated[str, Role.WINDOW]
MomentName = Annotated[str, Role.MOMENT]
Name = Annotated[str, Limits(1, 200)]
Millis = Annotated[float, Limits(0, DAY_MS)]
Seconds = Annotated[float, Limits(0, DAY_MS // 1000)]
Count = Annotated[int, Limits(0)]
Distance = Annotated[float, Limits(0)]
Scalar = str | float | bool


class DeclaredField(NamedTuple):
    name: str
    key: str
    hint: Any
    default: Any
    meaning: str

    @property
    def required(self) -> bool:
        return self.default is MISSING


@dataclass_transform(frozen_default=True)
class Declaration:
    __dataclass_fields__: ClassVar[dict[str, Any]]
    called: ClassVar[str] = ""
    # What the existing format has and is refused, as `key` or `key: value`, and what to do instead.
    unsupported: ClassVar[Mapping[str, str]] = {}

    def __init_subclass__(cls, called: str = "") -> None:
        cls.called = called
        # Its methods are the shared ones below. Generating them for each class slows every start.
        dataclass(init=False, eq=False, repr=False)(cls)

    def __init__(self, /, *values: Any, **named: Any) -> None:
        kind: Any = type(self)
        try:
            given = _signature(kind).bind(*values, **named)
        except TypeError as error:
            raise TypeError(f"{kind.__name__}: {error}") from None
        given.apply_defaults()
        vars(self).update(given.arguments)

    def __setattr__(self, name: str, value: object) -> None:
        raise FrozenInstanceError(f"cannot assign to field {name!r}")

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and to_json(self) == to_json(other)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({to_json(self)})"

    def mistakes(self) -> Iterator[tuple[str, str]]:
        """What is wrong beyond the fields' types, as (key, reason)."""
        return iter(())

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Self:
        """Build from data that the schema has accepted."""
        given = (field for field in declared_fields(cls) if field.key in data)
        return cls(**{field.name: _convert(field.hint, data[field.key]) for field in given})


_FIELDS: dict[type[Declaration], list[DeclaredField]] = {}


def declared_fields(kind: type[Declaration]) -> Sequence[DeclaredField]:
    """The class's own fields first, then those that every declaration of its family has."""
    if kind not in _FIELDS:
        _FIELDS[kind] = list(map(_declared, sorted(fields(kind), key=attrgetter("kw_only"))))
    return _FIELDS[kind]


def _declared(field: Field[Any]) -> DeclaredField:
    default = field.default if field.default_factory is MISSING else field.default_factory()
    notes = unwrap(field.type)[1]
    meaning = next((note for note in notes if isinstance(note, str)), "")
    return DeclaredField(field.name, key_of(field.name), field.type, default, meaning)


def key_of(name: str) -> str:
    """A Python name as files and logs spell it."""
    first, *rest = name.rstrip("_").split("_")
    return first + "".join(word.capitalize() for word in rest)


@cache
def _signature(kind: Any) -> Signature:
    def parameter(field: DeclaredField) -> Parameter:
        by_name = kind.__dataclass_fields__[field.name].kw_only
        how = Parameter.KEYWORD_ONLY if by_name else Parameter.POSITIONAL_OR_KEYWORD
        default = Parameter.empty if field.required else field.default
        return Parameter(field.name, how, default=default)

    return Signature(list(map(parameter, declared_fields(kind))))


def unwrap(hint: Any) -> tuple[Any, tuple[Any, ...]]:
    """A hint's bare type and its annotations. `X | None` counts as X."""
    if get_origin(hint) is Annotated:
        bare, notes = unwrap(hint.__origin__)
        return bare, (*notes, *hint.__metadata__)
    if is_union(hint) and len(options := [o for o in get_args(hint) if o is not NoneType]) == 1:
        return unwrap(options[0])
    return hint, ()


def is_union(hint: Any) -> bool:
    return get_origin(hint) in (Union, UnionType)


def is_declaration(hint: Any) -> bool:
    return isinstance(hint, type) and issubclass(hint, Declaration)


def item_hints(hint: Any, count: int) -> Sequence[Any]:
    """The hint of each item of a list with that many items."""
    bare = unwrap(hint)[0]
    if get_origin(bare) is tuple:
        return get_args(bare)
    if isinstance(bare, type) and issubclass(bare, tuple):
        return list(bare.__annotations__.values())
    return [get_args(bare)[0] if get_origin(bare) is Sequence else Any] * count


def _convert(hint: Any, value: Any) -> Any:
    bare = unwrap(hint)[0]
    if isinstance(value, dict) and is_declaration(bare):
        return bare.from_json(value)
    if isinstance(value, list):
        items = tuple(map(_convert, item_hints(hint, len(value)), value, strict=False))
        return bare(*items) if isinstance(bare, type) and issubclass(bare, tuple) else items
    return int(value) if bare is int and value is not None else value


def to_json(value: Any) -> Any:
    """A declaration as files hold it, less the fields that are at their default."""
    if isinstance(value, Declaration):
        written = {}
        for field in declared_fields(type(value)):
            given = to_json(getattr(value, field.name))
            if field.required or given != to_json(field.default):
                written[field.key] = given
        return written
    if isinstance(value, Mapping):
        return {key: to_json(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [to_json(item) for item in value]
    # The builder's expressions are a kind of str whose operators build more of them.
    return str.__str__(value) if isinstance(value, str) else value


def parts(value: Any, hint: Any = Any, at: KeyPath = ()) -> Iterator[tuple[KeyPath, Any, Any]]:
    """Every value inside a declaration, itself included, as (path, value, annotations)."""
    if value is not None:
        yield at, value, unwrap(hint)[1]
    if isinstance(value, Declaration):
        for field in declared_fields(type(value)):
            yield from parts(getattr(value, field.name), field.hint, (*at, field.key))
    elif isinstance(value, list | tuple):
        for index, item_hint in enumerate(item_hints(hint, len(value))):
            yield from parts(value[index], item_hint, (*at, index))
