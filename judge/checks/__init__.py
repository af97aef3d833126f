"""The named checks, a file per subject. Importing this package binds them all."""

from judge.checks import (
    admission,
    coop,
    encounter,
    footage,
    hp,
    protected_files,
    save_identity,
    targeting,
)
from judge.checks.binding import apply_check
from judge.checks.rules import RULES

__all__ = [
    "RULES",
    "admission",
    "apply_check",
    "coop",
    "encounter",
    "footage",
    "hp",
    "protected_files",
    "save_identity",
    "targeting",
]
