"""The checks of the dual-wield encounter at Axel II. Importing this package binds them."""

from judge.checks.encounter import bodies, downs, leaving, motions

__all__ = ["bodies", "downs", "leaving", "motions"]
