"""Where each game has a mirrored enemy. They are logged under KH2COOP_ENEMY_MIRROR_TRACE."""

from typing import Annotated, NamedTuple

from judge.evidence.lines.grammar import headed
from judge.evidence.log import Line


def _point(text: str) -> tuple[float, float, float]:
    x, y, z = map(float, text.split(","))
    return x, y, z


Point = Annotated[tuple[float, float, float], _point]


@headed("[enemy-mirror] trace-host ", optional=True)
class HostPose(NamedTuple):
    line: Line
    net_id: int
    host_frame: int
    pos: Point


@headed("[enemy-mirror] trace-client ", optional=True)
class MirroredPose(NamedTuple):
    line: Line
    net_id: int
    host_frame: int
    driven: bool
    blend: int
    pos: Point
