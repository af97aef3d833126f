"""What the journal's records add up to: seats, steps, clips and the like."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from judge.evidence.log import Position
from judge.finding import Finding
from scenarios.expressions.errors import Read

JOURNAL = "journal.jsonl"
RELAY_LOG = "relay.log"
THORN_FLOOR = "thornFloor"  # a sample of where a piloted seat was, under the floor

Reads = Mapping[Read, Any]


class Instant(NamedTuple):
    """A time on the run's clock, with how far each log had got by then."""

    t: float
    logs: Mapping[str, Position]


class SeatRecord(NamedTuple):
    pid: int
    log: str
    env: Mapping[str, str]  # the KH2COOP_* variables that its game ran with
    launched: float = 0.0


@dataclass(frozen=True)
class StepRecord:
    start: Instant
    end: Instant | None = None
    # The reads of the last evaluation of each of the step's expression fields.
    reads: Mapping[str, Reads] = field(default_factory=dict)
    skipped: bool = False
    result: Mapping[str, Any] = field(default_factory=dict)
    stored: Mapping[str, Any] = field(default_factory=dict)
    observed: Any = None
    problem: Finding | None = None

    @property
    def ended(self) -> Instant:
        """Its end, or its start if the record stops inside it."""
        return self.end or self.start


class Call(NamedTuple):
    """One command of kh2ctl or avatarctl. `t` is when it ended."""

    t: float
    seconds: float
    step: int | None
    seat: int | None
    args: tuple[str, ...]
    reply: Mapping[str, Any]


class Trouble(NamedTuple):
    """Something that went wrong beside the steps: a death, a failed clip, an interruption."""

    t: float
    step: int | None
    finding: Finding
    ends_run: bool
    bundle: tuple[str, ...]


class Remark(NamedTuple):
    """A warning. After one that `derails`, a false assert no longer blames the mod."""

    t: float
    step: int | None
    message: str
    derails: bool


class Aid(NamedTuple):
    """`protect` or `hp_assist` being switched for a seat."""

    t: float
    step: int | None
    name: str
    seat: int
    on: bool
    resting: bool = False  # by the runner, while the games wait for a command


class Sample(NamedTuple):
    """A change in a seat's `own` (address), `hp`, `team`, `mask`, `fps` or `forms` (hex).

    The value is None while it cannot be read, as in a load.
    """

    t: float
    seat: int
    what: str
    value: Any


class ClipRecord(NamedTuple):
    file: str
    seat: int
    step: int | None
    seconds: float
    fps: int
    ordered: float
    start: float | None = None  # of its first frame
    finished: float | None = None
    error: str | None = None


def last_frame_name(clip: str) -> str:
    """The picture that is kept of a clip which its game's death cut short."""
    return f"{clip.removesuffix('.mp4')}_last.png"


class Digests(NamedTuple):
    """The SHA-256 of each file of the `saves` or the `protected` paths."""

    before: Mapping[str, str]
    after: Mapping[str, str] | None = None

    @property
    def changed(self) -> list[str]:
        after = self.before if self.after is None else self.after
        return sorted(
            name for name in {*self.before, *after} if self.before.get(name) != after.get(name)
        )
