"""Each game's samples of its enemies. They come every second, so few are parsed."""

from collections.abc import Iterator
from typing import NamedTuple

from judge.evidence.lines.consulted import note_consulted
from judge.evidence.lines.grammar import Hex, headed, stream
from judge.evidence.log import Line, Log, LogWithoutRepeats, Position

_HEAD = "[statehash] native "


@headed(_HEAD)
class EnemySample(NamedTuple):
    line: Line
    epoch: int
    net_id: int
    object_id: int
    hp: int
    actor: Hex


def samples_of_object(log: Log, object_id: int) -> Iterator[EnemySample]:
    return (sample for sample in stream(log, EnemySample) if sample.object_id == object_id)


def last_sample(log: Log, object_id: int) -> EnemySample | None:
    note_consulted(EnemySample)
    while number := log.last_number(_HEAD):
        for sample in samples_of_object(log.after(number - 1).until(Position(number)), object_id):
            return sample
        log = log.until(Position(number - 1))
    return None


def distinct_samples(log: Log, object_id: int) -> list[EnemySample]:
    """The first sample of each value."""
    return list(samples_of_object(LogWithoutRepeats(log.file, log.end, log.start), object_id))
