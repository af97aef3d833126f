"""The named checks, a file per subject. Importing this package binds them all."""

from judge.checks import coop
from judge.checks.binding import apply_check
from judge.checks.rules import RULES

__all__ = ["RULES", "apply_check", "coop"]
