"""Whom each enemy goes for. Candidate 0 is the host's own body; 1 and 2 are clones."""

from collections.abc import Mapping
from typing import NamedTuple

LOCAL = 0
HOLD_FRAMES, HYSTERESIS, CAP = 180, 150, 3


class TargetChoice(NamedTuple):
    candidate: int
    since: int


class TargetPolicy:
    def __init__(self) -> None:
        self.choices: dict[int, TargetChoice] = {}  # by enemy

    def choose(self, enemy: int, frame: int, distances: Mapping[int, float]) -> int | None:
        """Choose among the valid candidates. None leaves the game's own answer standing."""
        current = self.choices.pop(enemy, None)
        taken = [choice.candidate for choice in self.choices.values()]
        open_to = [key for key in sorted(distances) if key == LOCAL or taken.count(key) < CAP]
        if not open_to:
            return None
        nearest = min(open_to, key=distances.__getitem__)
        if current is None or current.candidate not in distances:
            current = TargetChoice(nearest, frame)
        elif frame - current.since >= HOLD_FRAMES:
            is_much_nearer = distances[nearest] + HYSTERESIS < distances[current.candidate]
            current = TargetChoice(nearest, frame) if is_much_nearer else current
        self.choices[enemy] = current
        return current.candidate
