"""What each step does, a file per family. Importing this package binds them all."""

from runner.steps import (
    aids,
    combat,
    control,
    downing,
    evidence,
    games,
    movement,
    network,
    piloting,
)
from runner.steps.binding import Result, perform

__all__ = [
    "Result",
    "aids",
    "combat",
    "control",
    "downing",
    "evidence",
    "games",
    "movement",
    "network",
    "perform",
    "piloting",
]
