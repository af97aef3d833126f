"""How a kind of log line is declared, and read.

A kind is a NamedTuple under `@headed`. Its first field is the line. Each other field is the value
of the `key=value` word of that name, wherever it stands, so appended fields do no harm.
"""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Annotated, Any, NamedTuple, get_type_hints
from weakref import WeakKeyDictionary

from judge.evidence.budgets import BUDGETS, LineBudget
from judge.evidence.lines.consulted import note_consulted
from judge.evidence.log import RENAMED, Line, Log, LogFile, Position
from judge.finding import Concluded, unreadable
from scenarios.declaration import key_of, unwrap
from scenarios.game.places import Location
from scenarios.log_lines.search import SoughtLine, sought_by

Words = Mapping[str, str]

LONGEST_LINE = 1024
_KEYED_WORD = re.compile(r" ([^ =]*+)=([^ ]*)")
_STRAY = re.compile(r"[^ -~]+")
# Two threads can write their lines before either writes its newline.
NEXT_TAG = re.compile(r"\[[A-Za-z][\w -]{1,30}\] ")
_LINE_AFTER_CR = re.compile(r"\r[^\r\[]*+\[")


def _flag(text: str) -> bool:
    return {"0": False, "1": True}[text]


def _word(text: str) -> str:
    if not text:
        raise ValueError(text)
    return text


def _hex_digits(count: int) -> Callable[[str], str]:
    def convert(text: str) -> str:
        if len(bytes.fromhex(text[:count])) * 2 != count:
            raise ValueError(text)
        return text[:count].upper()

    return convert


def _room(text: str) -> tuple[int, int]:
    world, room = bytes.fromhex(text[:5].replace("/", " "))
    return world, room


def _location(words: Words) -> Location:
    return Location(*_room(words["room"]), *(int(words[key]) for key in Location._fields[2:]))


Hex = Annotated[int, lambda text: int(text, 16)]
Room = Annotated[tuple[int, int], _room]
Hash = Annotated[str, _hex_digits(8)]
Challenge = Annotated[str, _hex_digits(16)]
_PLAIN: dict[type, Callable[[str], Any]] = {int: int, float: float, bool: _flag, str: _word}


class _Grammar(NamedTuple):
    head: str
    pattern: str
    when: str
    optional: bool


_GRAMMARS: dict[type, _Grammar] = {}
RENAMED_KEYS: dict[str, Mapping[str, str]] = {}  # by head, each old key's new name


def headed[T](
    head: str, pattern: str = "", when: str = "", *, optional: bool = False, budget: int = 0
) -> Callable[[type[T]], type[T]]:
    """Declare the lines that hold `head`.

    `pattern` must match what follows the head; its named groups give the fields that have no key.
    Where other lines have the same head, `when` matches what follows it in this kind only.
    An `optional` kind only adds to what others show, so a build without it can still be judged.
    With a `budget`, a game logs only that many.
    """

    def declare(kind: type[T]) -> type[T]:
        if getattr(kind, "_fields", ())[:1] != ("line",):
            raise TypeError(f"{kind.__name__} must be a NamedTuple whose first field is `line`")
        _GRAMMARS[kind] = _Grammar(head, pattern, when, optional)
        if budget:
            BUDGETS.append(LineBudget((head,), budget))
        return kind

    return declare


def head_of(kind: type) -> str:
    return _GRAMMARS[kind].head


def declared_kinds() -> list[type]:
    return list(_GRAMMARS)


def needed_kinds(base: type) -> list[type]:
    """It and the kinds derived from it, less those that are optional or that a user has renamed."""
    return [
        kind
        for kind, it in _GRAMMARS.items()
        if issubclass(kind, base) and not it.optional and not any(old in it.head for old in RENAMED)
    ]


@cache
def forms_of(kind: Any) -> list[SoughtLine]:
    """The tag, head and keys that reading it needs, for each head that it can have."""
    head, pattern, *_ = _GRAMMARS[kind]
    hints, keys = get_type_hints(kind), list[str]()
    for name in kind._fields[1:]:
        if name not in kind._field_defaults:
            keys += ("room", *Location._fields[2:]) if hints[name] is Location else [key_of(name)]
    keys = [key for key in keys if key not in re.compile(pattern).groupindex]
    ways = sought_by(re.escape(head) + pattern, is_regex=True)
    return [line._replace(keys=tuple(dict.fromkeys([*line.keys, *keys]))) for line, *_ in ways]


def _field_reader(name: str, hint: Any, defaults: Mapping[str, Any]) -> Callable[[Words], Any]:
    bare, notes = unwrap(hint)
    if bare is Location:
        return _location
    if not notes and bare not in _PLAIN:
        raise TypeError(f"the field {name} must be an int, float, bool, str, Hex or Room")
    convert = notes[0] if notes else _PLAIN[bare]
    key = key_of(name)

    def read_field(words: Words) -> Any:
        text = words.get(key, words.get(name))
        return defaults[name] if text is None else convert(text)

    return read_field


@cache
def _field_readers(kind: Any) -> list[Callable[[Words], Any]]:
    hints = get_type_hints(kind, include_extras=True)
    return [_field_reader(name, hints[name], kind._field_defaults) for name in kind._fields[1:]]


def _renamed_keys(head: str, words: Words) -> Words:
    renames = (keys.items() for old, keys in RENAMED_KEYS.items() if old in head)
    return {old: words[new] for keys in renames for old, new in keys if new in words}


def words_of(text: str) -> dict[str, str]:
    """Its `key=value` words. Of a key that occurs twice, the first counts."""
    return dict(reversed(_KEYED_WORD.findall(f" {text}")))


def own_text(line: Line, text: str, next_tag: re.Pattern[str] = NEXT_TAG) -> str:
    """That part of the line, less stray bytes and any other line that has run into it."""
    if line.number == 1 and _LINE_AFTER_CR.search(line.text):
        message = f"{line.log} ends its lines with CR alone; save it with CRLF or LF"
        raise Concluded(unreadable(message))
    return next_tag.split(_STRAY.sub("", text[:LONGEST_LINE]), maxsplit=1)[0]


def _record(kind: Any, line: Line, rest: str) -> Any:
    """None if the text after the head does not parse."""
    words = words_of(rest)
    if RENAMED_KEYS:
        words |= _renamed_keys(_GRAMMARS[kind].head, words)
    if pattern := _GRAMMARS[kind].pattern:
        if not (match := re.match(pattern, rest)):
            return None
        words |= {key: text for key, text in match.groupdict().items() if text is not None}
    try:
        return kind(line, *[read_field(words) for read_field in _field_readers(kind)])
    except KeyError, ValueError:
        return None


def _texts_after(grammar: _Grammar, log: Log, line: Line) -> Iterator[str]:
    for text in line.text.split(log.file.as_logged(grammar.head))[1:]:
        rest = own_text(line, text)
        if not grammar.when or re.match(grammar.when, rest):
            yield rest


def _records(log: Log, kind: type) -> Iterator[tuple[Line, Any]]:
    grammar = _GRAMMARS[kind]
    for line in log.find(grammar.head):
        for rest in _texts_after(grammar, log, line):
            yield line, _record(kind, line, rest)


def _unfinished[T](log: Log, kind: type[T]) -> Iterator[T]:
    """A last line with no newline counts only if more digits could not change its meaning."""
    if not (line := log.unfinished_line()):
        return
    for rest in _texts_after(_GRAMMARS[kind], log, line):
        record = _record(kind, line, rest)
        if record is not None and record == _record(kind, line, rest + "1"):
            yield record


def _damaged(line: Line, kind: type) -> Concluded:
    head = _GRAMMARS[kind].head.strip()
    return Concluded(unreadable(f"a `{head}` line is damaged or has an unknown form", at=line))


@dataclass
class _Parsed:
    upto: int = 0
    numbers: list[int] = field(default_factory=list)
    records: list[Any] = field(default_factory=list)
    unreadable: list[Line] = field(default_factory=list)


_PARSED: WeakKeyDictionary[LogFile, dict[type, _Parsed]] = WeakKeyDictionary()


def read[T](log: Log, kind: type[T]) -> list[T]:
    """Every line of a kind, in order. Concludes inconclusive if one does not parse."""
    note_consulted(kind)
    parsed = _PARSED.setdefault(log.file, {}).setdefault(kind, _Parsed())
    if parsed.upto < log.end.lines:
        for line, record in _records(Log(log.file, log.end, parsed.upto), kind):
            if record is None:
                parsed.unreadable.append(line)
            else:
                parsed.numbers.append(line.number)
                parsed.records.append(record)
        parsed.upto = log.end.lines
    for line in parsed.unreadable:
        if log.start < line.number <= log.end.lines:
            raise _damaged(line, kind)
    first, last = (bisect_right(parsed.numbers, edge) for edge in (log.start, log.end.lines))
    return [*parsed.records[first:last], *_unfinished(log, kind)]


def stream[T](log: Log, kind: type[T]) -> Iterator[T]:
    """As `read`, for a kind so frequent that only the lines asked for should be parsed."""
    note_consulted(kind)
    for line, record in _records(log, kind):
        if record is None:
            raise _damaged(line, kind)
        yield record
    yield from _unfinished(log, kind)


def latest[T](log: Log, kind: type[T]) -> T | None:
    """The last line of a kind, with none of the others parsed."""
    records = list(stream(log.after(log.last_number(_GRAMMARS[kind].head) - 1), kind))
    return records[-1] if records else None


def highest(log: Log, kind: type, names: Sequence[str]) -> dict[str, int]:
    """The most that each of these counters reaches. Lines are parsed only if one is irregular."""
    note_consulted(kind)
    values = {name: {0} for name in names}
    patterns = {
        name: re.compile(rf" {key_of(name)}=(\d{{1,18}})[ \r\n]".encode()) for name in names
    }
    records: Iterator[Any] = _unfinished(log, kind)
    for lines in log.skim(_GRAMMARS[kind].head):
        text = b" %b\n" % b" ".join(lines)
        found = {name: pattern.findall(text) for name, pattern in patterns.items()}
        if any(len(numbers) != len(lines) for numbers in found.values()):
            records = stream(log, kind)
            break
        for name, numbers in found.items():
            values[name].add(max(map(int, set(numbers)), default=0))
    for record in records:
        for name in names:
            values[name].add(getattr(record, name))
    return {name: max(seen) for name, seen in values.items()}


def between(log: Log, first: Line | None, last: Line | None) -> Log:
    """What follows `first` and precedes `last`. None stands for that end of the log."""
    log = log.after(first.number) if first else log
    return log.until(Position(last.number - 1)) if last else log
