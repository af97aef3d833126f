"""Estimate another PC's clocks from questions that were timed here."""

from collections import deque
from statistics import median
from typing import NamedTuple

READINGS = 40  # about ten seconds' worth, over which two clocks drift by well under 1 ms


class Reading(NamedTuple):
    asked: float
    answered: float
    its_time: float
    its_tick_ms: int

    @property
    def round_trip(self) -> float:
        return self.answered - self.asked


class PcClock:
    """The quickest round trip counts, since the answer was read somewhere within it."""

    def __init__(self) -> None:
        self._readings: deque[Reading] = deque(maxlen=READINGS)
        self.offset = 0.0  # how far it is ahead of ours, in seconds
        self.uncertainty = 0.0
        self.round_trip = 0.0
        self.tick_offset_ms = 0.0  # how far the mod's clock there is ahead of ours

    def add(self, reading: Reading) -> None:
        self._readings.append(reading)
        best = min(self._readings, key=lambda each: each.round_trip)
        self.offset = best.its_time - (best.asked + best.answered) / 2
        self.uncertainty = best.round_trip / 2
        self.round_trip = median(each.round_trip for each in self._readings)
        # The mod's clock moves in coarse steps, so it is right only just after one.
        lead = max(each.its_tick_ms - each.its_time * 1000 for each in self._readings)
        self.tick_offset_ms = lead + self.offset * 1000
