"""Play a scenario on a rig and record it."""

__version__ = "0.1.0"
