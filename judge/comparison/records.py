"""Differences beside the logs: in SAVE, measures, switches, protected files and the build."""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress

from judge.checks.save_identity import checkpoints, spell_offset
from judge.comparison.places import Difference, Place, Topic, record_place
from judge.evidence.files import REPORT
from judge.evidence.journal import MALFORMED
from judge.evidence.model import Evidence, seat_name
from judge.measures import measures_of
from judge.report.provenance import BUILD_LABELS
from judge.verdict import Verdict
from scenarios.game.save import CHARACTER_ROW_SIZE, CHARACTERS, HP_IN_ROW

UNSET = "not set"
SHOWN_BYTES = 4
# A measure differs when it is outside the good runs' range by this many times that range,
SPREADS = 3
# and by this share of its value. One or two good runs say little about the range.
SHARE, SHARE_WITH_FEW_RUNS = 0.1, 0.5

type Facts = dict[tuple[Topic, int | None, str], str]


def _player_env(evidence: Evidence) -> Mapping[str, str]:
    """The only switches that the mod's own runner records."""
    with suppress(OSError, *MALFORMED):
        if evidence.files and not evidence.scenario:
            with evidence.files.open(REPORT) as file:
                return dict(json.load(file)["playerEnv"])
    return {}


def _facts(evidence: Evidence) -> Facts:
    facts: Facts = {}
    for index, seat in enumerate(evidence.seats):
        for name, value in (seat.env or _player_env(evidence)).items():
            facts[Topic.SWITCH, index, f"{seat_name(index)}: the switch {name}"] = str(value)
    for digests in evidence.digests.values():
        for name in digests.changed:
            facts[Topic.FILE, None, f"the protected file {name}"] = "changed"
    build = evidence.header.build
    for name, part in {**build, **build.get("files", {})}.items():
        told = part.get("sha256") if isinstance(part, Mapping) else part
        if told and name != "seed":
            facts[Topic.BUILD, None, f"the build's {BUILD_LABELS.get(name, name)}"] = str(told)
    return facts


def fact_differences(run: Evidence, goods: Sequence[Evidence]) -> Iterator[Difference]:
    """Each switch, protected file and part of the build that is as in none of the good runs."""
    facts, *of_goods = map(_facts, (run, *goods))
    one_runner = len({bool(each.scenario) for each in (run, *goods)}) == 1
    for key in facts | of_goods[0]:
        topic, seat, name = key
        if not one_runner and not (key in facts and key in of_goods[0]) and topic is not Topic.FILE:
            continue  # the mod's own runner records less
        default = "unchanged" if topic is Topic.FILE else UNSET
        value, usual = facts.get(key, default), [good.get(key, default) for good in of_goods]
        # A switch that differs between the good runs names a port or a folder.
        varies = topic is Topic.SWITCH and len(set(usual)) > 1
        if value not in usual and not varies and (seat or 0) < len(run.seats):
            message = f"{name} is {value}, and {' or '.join(dict.fromkeys(usual))} in the good runs"
            here, good = record_place(run, value), record_place(goods[0], usual[0])
            yield Difference(topic, seat, message, here, good, name.rpartition(": ")[2])


def measure_differences(run: Verdict, goods: Sequence[Verdict]) -> Iterator[Difference]:
    of_goods = [measures_of(good) for good in goods]
    share = SHARE if len(goods) > 2 else SHARE_WITH_FEW_RUNS
    for name, measured in measures_of(run).items():
        if not all(name in good for good in of_goods):
            continue
        usual = sorted(good[name] for good in of_goods)
        least, most = usual[0].value, usual[-1].value
        margin = max(SPREADS * (most - least), share * max(abs(least), abs(most)))
        if not least - margin <= measured.value <= most + margin:
            span = " to ".join(dict.fromkeys([str(usual[0]), str(usual[-1])]))
            message = f"the measure {name} is {measured}, and {span} in the good runs"
            here, good = (Place(REPORT, f"{name}: {one}") for one in (measured, of_goods[0][name]))
            yield Difference(Topic.MEASURE, None, message, here, good, name)


type Readings = dict[tuple[int, str, int, int], bytes]  # by step, name, seat and offset


def _readings(evidence: Evidence) -> Readings:
    return {
        (step, point.name, seat, offset): data
        for step, point in checkpoints(evidence).items()
        for seat, spans in point.saves.items()
        for offset, data in spans
    }


def _unequal(offset: int, one: bytes, other: bytes) -> set[int]:
    pairs = () if one == other else enumerate(zip(one, other, strict=False), offset)
    return {at for at, (a, b) in pairs if a != b}


def save_differences(run: Evidence, goods: Sequence[Evidence]) -> Iterator[Difference]:
    """Each SAVE byte at the first reading where it differs, unless the good runs ever disagree."""
    readings, first, *others = map(_readings, (run, *goods))
    varying = {
        at
        for other in others
        for key in first.keys() & other.keys()
        for at in _unequal(key[-1], first[key], other[key])
    }
    rows = range(0, CHARACTERS.length, CHARACTER_ROW_SIZE)
    varying |= {CHARACTERS.offset + row + HP_IN_ROW for row in rows}  # the luck of a fight
    told: dict[int, set[int]] = {}
    for key in sorted(readings.keys() & first.keys()):
        step, name, seat, offset = key
        data, usual, known = readings[key], first[key], told.setdefault(seat, set(varying))
        if changed := sorted(_unequal(offset, data, usual) - known):
            known.update(changed)
            shown = [(spell_offset(at), at - offset) for at in changed[:SHOWN_BYTES]]
            said = "; ".join(f"{at} is {data[i]:02X}, not {usual[i]:02X}" for at, i in shown)
            more = f"; and {len(changed) - len(shown)} more bytes" * (len(changed) > len(shown))
            at, index = shown[0]
            here = record_place(run, f"{at}: {data[index]:02X}", step)
            good = record_place(goods[0], f"{at}: {usual[index]:02X}", step)
            message = f'{seat_name(seat)} at "{name}" (step {step}): {said}{more}'
            yield Difference(Topic.SAVE, seat, message, here, good, f"SAVE {offset}")
