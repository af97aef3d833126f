"""The named checks, a file per subject. Importing this package binds them all."""

from judge.checks.binding import apply_check

__all__ = ["apply_check"]
