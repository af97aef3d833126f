"""What each step does, a file per family. Importing this package binds them all."""

from runner.steps import (  # noqa: F401
    aids,
    booting,
    combat,
    control,
    downing,
    enemies,
    evidence,
    games,
    hash_controls,
    launching,
    ledgers,
    movement,
    network,
    piloting,
    resyncing,
    stalling,
    sync,
    tracks,
)
from runner.steps.binding import Result, perform

__all__ = ["Result", "perform"]
