"""Change what the journal recorded: actors, SAVE bytes, samples, aids and calls."""

from collections.abc import Callable, Iterable, Sequence
from copy import deepcopy
from dataclasses import replace
from typing import Any

from controls.spoiling.not_applicable import need
from judge.evidence.log import Line, Position
from judge.evidence.model import Evidence
from judge.evidence.records import Aid, Call, Instant, Sample
from judge.evidence.scene import Scene
from scenarios.expressions.errors import Read
from scenarios.expressions.functions import Actors
from scenarios.format.steps.evidence import ProgressSnapshot
from scenarios.game.objects import Actor, ObjectType, Team

ActorChange = Callable[[Sequence[Actor]], Sequence[Actor]]

LONG_ENOUGH_SECONDS = 120
SPARE_ADDRESS = 0xC0DE0000


def with_record(evidence: Evidence, step: int, **fields: Any) -> Evidence:
    record = replace(evidence.steps[step], **fields)
    return replace(evidence, steps={**evidence.steps, step: record})


def with_observed(evidence: Evidence, step: int, change: Callable[[Any], object]) -> Evidence:
    """`change` is given a copy of what the step observed, to change in place."""
    change(observed := deepcopy(evidence.steps[step].observed))
    return with_record(evidence, step, observed=observed)


def with_read(evidence: Evidence, step: int, field: str, read: Read, value: Any) -> Evidence:
    reads = evidence.steps[step].reads
    made = {**reads.get(field, {}), read: value}
    return with_record(evidence, step, reads={**reads, field: made})


def steps_between(evidence: Evidence, first: Line, last: Line | None) -> list[int]:
    """The steps that ended when the log had `first`, and not yet `last`."""
    ends = ((step, record.end) for step, record in evidence.steps.items())
    seen = {step: end.logs.get(first.log, Position()).lines for step, end in ends if end}
    return [s for s, n in seen.items() if first.number <= n and (not last or n < last.number)]


def with_scenes(
    evidence: Evidence, seat: int, steps: Iterable[int], change: Callable[[Scene], Scene]
) -> Evidence:
    chosen = set(steps)
    for index, step, record in list(evidence.finished_steps()):
        if index in chosen and step.records_scenes and seat < len(record.observed):
            scenes = list(record.observed)
            old = Scene.from_json(scenes[seat])
            if (new := change(old)) != old:
                scenes[seat] = new.to_json()
                evidence = with_record(evidence, index, observed=scenes)
    return evidence


def with_actors(
    evidence: Evidence, seat: int, steps: Sequence[int], change: ActorChange
) -> Evidence:
    """Change the seat's actors wherever those steps listed them, in scenes and in reads."""
    spoiled = with_scenes(evidence, seat, steps, lambda s: replace(s, actors=change(s.actors)))
    read = Read(Actors.called, seat)
    for step in steps:
        for field, made in evidence.steps[step].reads.items():
            if read in made and (actors := change(made[read])) != made[read]:
                spoiled = with_read(spoiled, step, field, read, actors)
    need(spoiled is not evidence)
    return spoiled


def new_actor(name: str, kind: ObjectType = ObjectType.PLAYER, **fields: Any) -> Actor:
    return {
        "name": name,
        "address": f"0x{SPARE_ADDRESS:X}",
        "status": "0x0",
        "objectId": 0,
        "objectType": int(kind),
        "team": int(Team.PARTY),
        "hp": 1,
        "maxHp": 1,
        "position": dict.fromkeys("xyz", 0.0),
    } | fields


def flipped(data: bytes, index: int) -> bytes:
    if not 0 <= index < len(data):
        return data
    return data[:index] + bytes([data[index] ^ 1]) + data[index + 1 :]


def with_save(
    evidence: Evidence, seat: int, step: int, change: Callable[[int, bytes], bytes]
) -> Evidence:
    """`change` is given the offset and the bytes of each range that a moment or snapshot read."""

    def in_scene(scene: Scene) -> Scene:
        return replace(scene, save={s: change(s.offset, data) for s, data in scene.save.items()})

    if step not in need(evidence.scenario).steps_of(ProgressSnapshot):
        spoiled = with_scenes(evidence, seat, [step], in_scene)
        need(spoiled is not evidence)
        return spoiled
    observed = evidence.steps[step].observed
    ranges = {
        label: read | {"hex": change(read["saveOffset"], bytes.fromhex(read["hex"])).hex()}
        for label, read in need(observed.get(str(seat))).items()
    }
    need(ranges != observed[str(seat)])
    return with_record(evidence, step, observed={**observed, str(seat): ranges})


def with_samples(evidence: Evidence, *samples: Sample) -> Evidence:
    return replace(evidence, samples=sorted([*evidence.samples, *samples], key=lambda s: s.t))


def without_samples(evidence: Evidence, what: str) -> Evidence:
    return replace(evidence, samples=[s for s in evidence.samples if s.what != what])


def aided(evidence: Evidence, name: str, seat: int) -> Evidence:
    """As if that aid had been on for the seat throughout the run."""
    others = [aid for aid in evidence.aids if (aid.name, aid.seat) != (name, seat)]
    return replace(evidence, aids=[Aid(0.0, None, name, seat, True), *others])


def with_calls(evidence: Evidence, *calls: Call) -> Evidence:
    return replace(evidence, calls=sorted([*evidence.calls, *calls], key=lambda call: call.t))


def watched_for_longer(evidence: Evidence) -> Evidence:
    """As if the runner had waited longer, so that a missing line counts against the mod."""
    need(evidence.marks)
    return replace(evidence, now=Instant(evidence.now.t + LONG_ENOUGH_SECONDS, evidence.now.logs))
