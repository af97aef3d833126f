"""One direction of a runtime's connection to the relay."""

from collections.abc import Callable
from math import ceil
from random import Random
from typing import NamedTuple

from runner.rig.simulated.clock import TICK_RATE, Clock


class Impairment(NamedTuple):
    latency_ms: int = 0
    jitter_ms: int = 0
    loss_percent: float = 0.0


class ImpairedLink:
    def __init__(self, clock: Clock, random: Random, impairment: Impairment) -> None:
        self._clock, self._random, self._impairment = clock, random, impairment
        self._last_reliable = 0

    def carry(self, deliver: Callable[[], None], reliable: bool = True) -> None:
        """Reliable packets all arrive, in order. Others can be lost or overtaken."""
        latency, jitter, loss = self._impairment
        if loss and not reliable and self._random.uniform(0, 100) < loss:
            return
        delay_ms = latency + self._random.uniform(0, jitter) if jitter else latency
        due = self._clock.ticks + (ceil(delay_ms * TICK_RATE / 1000) or 1)
        if reliable:
            due = self._last_reliable = max(due, self._last_reliable)
        self._clock.at(due, deliver)
