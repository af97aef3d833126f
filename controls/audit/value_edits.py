"""Candidate changes to the values that a step read, stored or observed."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import product
from typing import Any

from controls.audit.edits import Edit, Site
from controls.audit.hints import FAR, Hints
from controls.audit.track_edits import track_edits
from controls.spoiling.records import flipped, new_actor, with_read, with_record
from judge.evidence.model import Evidence
from judge.functions.sources import LOG_END
from judge.functions.tracks import TRACK_END
from scenarios.expressions.errors import Read
from scenarios.expressions.functions import Actors
from scenarios.format.steps.evidence import ProgressSnapshot
from scenarios.game.objects import ObjectType

EVERY = "*"
LONGEST_LIST = 40  # of a longer list, only all items at once and its ends are changed
Keys = tuple[Any, ...]  # the way into a nested value


def _places(value: Any, path: Keys = ()) -> Iterator[tuple[Keys, Any]]:
    if isinstance(value, dict):
        for key, item in value.items():
            yield from _places(item, (*path, key))
    elif isinstance(value, list) and value:
        if len(value) > 1:
            yield from _places(value[0], (*path, EVERY))
        for index in range(len(value)) if len(value) <= LONGEST_LIST else (0, len(value) - 1):
            yield from _places(value[index], (*path, index))
    yield path, value


def _put(value: Any, path: Keys, new: Any) -> Any:
    if not path:
        return new
    key, rest = path[0], path[1:]
    if isinstance(value, list):
        return [
            _put(item, rest, new) if key in (EVERY, i) else item for i, item in enumerate(value)
        ]
    if isinstance(value, dict) and key in value:
        return value | {key: _put(value[key], rest, new)}
    return value


def _setting(name: str, path: Keys, new: Any) -> str:
    place = name + "".join("[*]" if key == EVERY else f"[{key!r}]" for key in path)
    return f"{place} becomes {new!r:.40}"


def _sites(
    name: str, step: int, value: Any, hints: Hints, put: Callable[[Any], Evidence]
) -> Iterator[Site]:
    def edits(path: Keys, old: Any) -> Iterator[Edit]:
        for new in hints.other_values(old):
            if path or isinstance(new, type(old)):  # a read always gives its own kind of value
                changed = partial(lambda new: put(_put(value, path, new)), new)
                yield Edit(f"step {step}: {_setting(name, path, new)}", step, changed)

    for path, old in _places(value):
        unnamed = sum(isinstance(k, str) and k != EVERY and k not in hints.keys for k in path)
        one_of_many = isinstance(old, dict) or any(isinstance(key, int) for key in path[:-1])
        yield Site(2 * unnamed + one_of_many, edits(path, old))


def _more_actors(
    name: str, step: int, actors: list[Any], hints: Hints, put: Callable[[Any], Evidence]
) -> Iterator[Edit]:
    kinds = (ObjectType.MOB, ObjectType.BOSS, ObjectType.PLAYER)
    names = (*hints.texts, "M_CONTROL")
    for kind, hp, count, called in product(kinds, (FAR, 0), (1, hints.most + 1), names):
        more = [*actors, *[new_actor(called, kind, hp=hp)] * count]
        what = f"step {step}: {name} gains {count} {called} with {hp} HP"
        yield Edit(what, step, partial(put, more))


def _snapshot_edits(evidence: Evidence, step: int, seat: str, label: str) -> Iterator[Edit]:
    observed = evidence.steps[step].observed
    read = observed[seat][label]
    data = bytes.fromhex(read["hex"])
    changes = {
        f"SAVE+0x{read['saveOffset'] + index:X} changes": flipped(data, index)
        for index in (0, len(data) - 1)
    }
    changes[f"every byte of {label} changes"] = bytes(byte ^ 0xFF for byte in data)
    changes[f"every byte of {label} becomes 0"] = bytes(len(data))
    for what, new in changes.items():
        spoiled = _put(observed, (seat, label, "hex"), new.hex())
        apply = partial(with_record, evidence, step, observed=spoiled)
        yield Edit(f"step {step}: seat {seat}'s {what}", step, apply)


def _stale_reads(evidence: Evidence, step: int, chain: list[int]) -> Iterator[Edit]:
    """Nothing has changed since an earlier step."""
    record = evidence.steps[step]
    for index in reversed(chain[: chain.index(step)]):
        earlier, reads = evidence.steps[index], record.reads.get("expr", {})
        old = earlier.reads.get("expr", {})
        stale = {
            r: v if r.what in (LOG_END, TRACK_END) else old.get(r, v) for r, v in reads.items()
        }
        what = f"step {step} reads what step {index} read"
        if stale != reads:
            yield Edit(what, step, partial(with_record, evidence, step, reads={"expr": stale}))
        if record.observed and isinstance(earlier.observed, type(record.observed)):
            yield Edit(what, step, partial(with_record, evidence, step, observed=earlier.observed))


def _of_read(evidence: Evidence, step: int, read: Read, hints: Hints) -> Iterator[Site]:
    value = evidence.steps[step].reads["expr"][read]
    put = partial(with_read, evidence, step, "expr", read)
    yield from _sites(str(read), step, value, hints, put)
    if read.what == Actors.called:
        yield Site(0, _more_actors(str(read), step, value, hints, put))


def value_sites(evidence: Evidence, step: int, chain: list[int], hints: Hints) -> Iterator[Site]:
    record = evidence.steps[step]
    yield Site(0, _stale_reads(evidence, step, chain))
    for read in record.reads.get("expr", {}):
        if read.what == TRACK_END:
            yield Site(0, track_edits(evidence, step, read.detail))
        elif read.what != LOG_END:
            yield from _of_read(evidence, step, read, hints)
    for name, value in record.stored.items():

        def store(new: Any, name: str = name) -> Evidence:
            return with_record(evidence, step, stored={**record.stored, name: new})

        yield from _sites(f"saved[{name!r}]", step, value, hints, store)
    if evidence.scenario and isinstance(evidence.scenario.all_steps[step], ProgressSnapshot):
        for seat, ranges in record.observed.items():
            for label in ranges:
                yield Site(label not in hints.keys, _snapshot_edits(evidence, step, seat, label))
    elif record.observed:

        def observe(new: Any) -> Evidence:
            return with_record(evidence, step, observed=new)

        yield from _sites("observed", step, record.observed, hints, observe)
