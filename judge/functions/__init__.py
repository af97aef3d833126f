"""What each expression function gives, as a pure function of recorded reads."""

from judge.functions import actors, logs, memory, recovery, tracks, wave_order
from judge.functions.sources import Sources

__all__ = ["Sources", "actors", "logs", "memory", "recovery", "tracks", "wave_order"]
