"""The checks of the combat-admission barrier. Importing this package binds them."""

from judge.checks.admission import admitted, damage, exits, fight, retry, timeout, window

__all__ = ["admitted", "damage", "exits", "fight", "retry", "timeout", "window"]
