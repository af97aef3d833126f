"""The changes that the audit may try."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from judge.evidence.model import Evidence


class Edit(NamedTuple):
    """One change to a record. Steps before `step` cannot see it."""

    description: str
    step: int
    apply: Callable[[], Evidence]


class Site(NamedTuple):
    """The candidates for one place. Those of a lower rank are tried first."""

    rank: int
    edits: Iterator[Edit]
