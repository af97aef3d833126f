"""Whom each enemy goes for. Candidate 0 is the host's own body; 1 and 2 are clones."""

from collections.abc import Mapping
from typing import NamedTuple

LOCAL = 0
HOLD_FRAMES, HYSTERESIS, CAP, TABLE_SIZE = 180, 150, 3, 64


class Choice(NamedTuple):
    candidate: int
    since: int


class TargetPolicy:
    def __init__(self) -> None:
        self.choices: dict[int, Choice] = {}  # by enemy

    def choose(self, enemy: int, frame: int, distances: Mapping[int, float]) -> int | None:
        """Choose among the valid candidates. None leaves the game's own answer standing."""
        current = self.choices.pop(enemy, None)
        taken = [choice.candidate for choice in self.choices.values()]
        open_to = [key for key in sorted(distances) if key == LOCAL or taken.count(key) < CAP]
        if not open_to or len(self.choices) >= TABLE_SIZE:
            return None
        nearest = min(open_to, key=distances.__getitem__)
        if current is None or (
            current.candidate not in distances
            or (
                frame - current.since >= HOLD_FRAMES
                and distances[nearest] + HYSTERESIS < distances[current.candidate]
            )
        ):
            current = Choice(nearest, frame)
        self.choices[enemy] = current
        return current.candidate
