"""Guess what a misspelt name was meant to be."""

from collections.abc import Iterable
from difflib import SequenceMatcher

SWAP_LIKENESS = 0.8  # at least, for two letters swapped, however short the word


def closest(word: str, known: Iterable[str], cutoff: float = 0.6) -> str | None:
    by_spelling = {_bare(name): name for name in known}
    likeness = {bare: _likeness(_bare(word)[:100], bare) for bare in by_spelling}
    best = max(likeness, key=likeness.__getitem__, default=None)
    return by_spelling[best] if best is not None and likeness[best] >= cutoff else None


def suggest(word: str, known: Iterable[str]) -> str:
    """The end of a message about an unknown name: the likely one, or else the choices."""
    names = sorted(known)
    if match := closest(word, names):
        return f"did you mean {match!r}?"
    return f"the choices are {', '.join(names)}" if names else "there is none before this step"


def _likeness(word: str, name: str) -> float:
    swaps = (word[:i] + word[i + 1] + word[i] + word[i + 2 :] for i in range(len(word) - 1))
    is_swap = len(word) == len(name) and name in swaps
    return max(SequenceMatcher(None, word, name).ratio(), SWAP_LIKENESS * is_swap)


def _bare(word: str) -> str:
    return word.strip().casefold().replace("_", "").replace("-", "")
