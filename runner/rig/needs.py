"""What one scenario asks of a rig, so that nothing else is required of it."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True, kw_only=True)
class Needs:
    programs: frozenset[str] = frozenset()  # of relay, runtime and avatarctl
    relay_ports: tuple[int, ...] = ()
    clip_seconds_at_once: float = 0  # the most film staged at one time, counted at 30 fps
    out: Path
