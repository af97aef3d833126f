"""Guess what a misspelt name was meant to be."""

from collections.abc import Iterable
from difflib import SequenceMatcher


def closest(word: str, known: Iterable[str], cutoff: float = 0.6) -> str | None:
    by_spelling = {_bare(name): name for name in known}
    likeness = {
        bare: SequenceMatcher(None, _bare(word)[:100], bare).ratio() for bare in by_spelling
    }
    best = max(likeness, key=likeness.__getitem__, default=None)
    return by_spelling[best] if best is not None and likeness[best] >= cutoff else None


def suggest(word: str, known: Iterable[str]) -> str:
    """The end of a message about an unknown name: the likely one, or else the choices."""
    names = sorted(known)
    if match := closest(word, names):
        return f"did you mean {match!r}?"
    return f"the choices are {', '.join(names)}" if names else "there is none before this step"


def _bare(word: str) -> str:
    return word.strip().casefold().replace("_", "").replace("-", "")
