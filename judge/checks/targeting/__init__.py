"""The checks of enemies that target a friend. Importing this package binds them."""

from judge.checks.targeting import forward, mirror

__all__ = ["forward", "mirror"]
