"""This machine's platform module. Both offer the same names."""

import sys

if sys.platform == "win32":
    from runner.rig.live import windows as system
else:
    from runner.rig.live import posix as system

__all__ = ["system"]
