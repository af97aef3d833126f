"""Each kind of record in the journal, for the writer, the reader and docs/run-folder.md.

To add a kind, declare it here: `Journal.write` takes it, and `Evidence.recorded` gives it back. A
field that is added to a released kind needs a default, so that older folders still open. Then run
`python -m tools.docs`.
"""

import json
from collections.abc import Mapping, Sequence
from typing import Annotated, Any, Self

from msgspec import UNSET, Meta, Struct, UnsetType, convert

from judge.finding import Cause, Finding
from judge.status import Status

FORMAT_VERSION = 1

Seconds = Annotated[float, Meta(gt=-1e12, lt=1e12)]
Milliseconds = Seconds
Count = Annotated[int, Meta(ge=0, lt=2**40)]


class Record(Struct, frozen=True, kw_only=True, rename="camel", tag_field="kind"):
    """One line of the journal. The writer fills in `t` and `step`."""

    t: Seconds = 0.0
    step: Count | None = None


class Partial(Struct, frozen=True, rename="camel"):
    """The part of its scenario that a run on kept games plays."""

    first: Count
    stop: Count | None = None  # the step before which it stops, if not at the end
    since: Seconds = 0.0
    lines_before: Mapping[str, Count] = {}  # by log
    # By log, the stretches that were logged in earlier tries and between commands.
    left_out: Mapping[str, tuple[tuple[Count, Count], ...]] = {}
    saved: Mapping[str, str] = {}  # what `--do` has saved, as Python literals


class Header(Record, frozen=True, tag="run"):
    """First. `plan` is the scenario, and `waive` has rig.yaml's reasons by rule."""

    scenario: str = ""
    file: str = ""
    attempt: int = 1
    started: str = ""
    rig: Annotated[str, Meta(pattern="^(live|simulated|unknown)$")] = "unknown"
    video: bool = True
    build: Mapping[str, Any] = {}
    foreign_steps: tuple[str, ...] = ()
    waive: Mapping[str, str] = {}
    version: int = FORMAT_VERSION
    plan: Any = None
    partial: Partial | None = None


class Replanned(Record, frozen=True, tag="replanned"):
    """When kept games go on by another plan. `header` takes the first record's place, and its
    `partial` says which steps are the run's own. `carried` pairs the new and old numbers of the
    steps whose records still stand.
    """

    header: Header
    carried: Sequence[tuple[Count, Count]]


class LinesKnown(Record, frozen=True, tag="lines"):
    """Before any game starts: the build's own log `formats`, if it shows any, and the lines that
    rig.yaml `declared`.
    """

    formats: tuple[str, ...] = ()
    declared: tuple[str, ...] = ()


class SeatLaunched(Record, frozen=True, tag="seat"):
    """When a game starts. A second one for a `seat` takes the place of a boot that failed."""

    pid: int
    log: str
    env: Mapping[str, str]
    seat: int | None = None


class ServiceStarted(Record, frozen=True, tag="service"):
    """When a relay or runtime starts."""

    name: str
    pid: int
    args: Sequence[str]
    log: str


class LogFollowed(Record, frozen=True, tag="log"):
    """When a log is first followed."""

    log: str


class LogGrew(Record, frozen=True, tag="mark"):
    """When a log grows: its finished lines, and the bytes of one that is unfinished after 2 s or
    at the run's end. Log lines have no timestamps, so this is what puts the seats on one timeline.
    `crc` is the CRC-32 of the log up to there, without its carriage returns. For a log on
    another PC, `written` is when it grew, on the run's clock.
    """

    log: str
    lines: Count
    tail: Count
    crc: Count | None = None
    written: Seconds | UnsetType = UNSET


class LogDeleted(Record, frozen=True, tag="deleted"):
    """When a log, or the run's copy of it, is found to be gone."""

    log: str

    @property
    def message(self) -> str:
        return f"{self.log} was deleted during the run"


class StepStarted(Record, frozen=True, tag="start"):
    """When a step starts."""

    do: str = ""


class Evaluated(Record, frozen=True, tag="eval"):
    """For each evaluation. A read is `[what, seat, detail, value]`; a log read's value is
    `[lines, tail]`.
    """

    field: str
    reads: Sequence[tuple[str, Any, Any, Any]]


class StepProblem(Struct, frozen=True):
    """What kept a step from running to its end."""

    status: Status
    cause: Cause | None
    message: str

    @classmethod
    def of(cls, finding: Finding) -> Self:
        return cls(finding.status, finding.cause, finding.message)


class StepEnded(Record, frozen=True, tag="end"):
    """When a step ends. It has one of `result`, `skipped` and `problem`. It holds what an acting
    step saw, and no conclusion about an expression or a check.
    """

    result: Mapping[str, Any] | UnsetType = UNSET
    skipped: bool | UnsetType = UNSET
    problem: StepProblem | UnsetType = UNSET
    stored: Mapping[str, Any] = {}
    observed: Any = None


class ToolCalled(Record, frozen=True, tag="call"):
    """For each `kh2ctl` or `avatarctl` command that acts."""

    tool: str
    seat: int | None
    args: tuple[str, ...]
    seconds: Seconds
    reply: Mapping[str, Any]


class ToolQueried(ToolCalled, frozen=True, tag="query"):
    """For each command that only reads. These are there for people, and the judge skips them."""


class Sampled(Record, frozen=True, tag="sample"):
    """When `own`, `hp`, `team`, `mask`, `fps` or `forms` changes. Sampled 10 times a second, with
    direct reads only.
    """

    seat: int
    changes: Mapping[str, Any]


class AidSwitched(Record, frozen=True, tag="aid"):
    """When an aid is switched."""

    name: str
    seat: int
    on: bool
    resting: bool = False  # by the runner, while the games wait for a command


class ClipOrdered(Record, frozen=True, tag="clip"):
    """When a clip is ordered."""

    file: str
    seat: int
    seconds: Seconds
    fps: int


class ClipFilmed(Record, frozen=True, tag="filmed"):
    """When a clip is done. `start` is the time of its first frame, and `source` is `game` or
    `screen`. `windowProblem` is why `clips: auto` did not film the window.
    """

    file: str
    start: Seconds | None
    error: str | None
    source: str = ""
    window_problem: str | None = None


class Warned(Record, frozen=True, tag="warning"):
    """For each warning. After one that `derails`, a false assert no longer blames the mod."""

    message: str
    derails: bool


class TroubleMet(Record, frozen=True, tag="trouble"):
    """For a crash, a hang, an interruption or a bot's error."""

    status: Status
    cause: Cause | None
    message: str
    ends_run: bool
    bundle: tuple[str, ...] = ()


class SceneKept(Record, frozen=True, tag="scene"):
    """When a failure's scene is kept."""

    file: str
    screens: Sequence[str]


class FilesHashed(Record, frozen=True, tag="digests"):
    """Before and after the run: the SHA-256 of the `saves` or `protected` files."""

    of: str
    files: Mapping[str, str]


class PcTimed(Record, frozen=True, tag="pc"):
    """Every 10 s for each seat on another PC: how far that PC's clock (`offsetMs`) and the mod's
    `tickMs` there (`tickOffsetMs`) are ahead of the runner's.
    """

    seat: int
    pc: str
    round_trip_ms: Milliseconds
    offset_ms: Milliseconds
    uncertainty_ms: Milliseconds
    tick_offset_ms: Milliseconds


class PcLost(Record, frozen=True, tag="lost"):
    """When a seat's PC stops answering. Nothing in such a run is held against the mod."""

    pc: str
    message: str


class Closed(Record, frozen=True, tag="closed"):
    """Last. Without it the run cannot pass. `ownChecks` are the user's that it was held to."""

    own_checks: tuple[str, ...] = ()


def _kinds_under(base: type[Record]) -> dict[str, type[Record]]:
    kinds: dict[str, type[Record]] = {}
    for kind in base.__subclasses__():
        kinds |= {str(kind.__struct_config__.tag): kind, **_kinds_under(kind)}
    return kinds


KINDS = _kinds_under(Record)
QUERY_START = b'{"kind":"query",'


def from_json(data: Mapping[str, Any]) -> Record | None:
    """None for a kind that this release does not know. Raises ValueError if it is damaged."""
    kind = KINDS.get(data["kind"])
    return convert(data, kind, strict=False) if kind else None


def to_line(record: Record) -> bytes:
    start = {"kind": record.__struct_config__.tag, "t": record.t, "step": record.step}
    return _encode(start | _fields(record)).encode() + b"\n"


def _fields(struct: Struct) -> dict[str, Any]:
    values = (getattr(struct, name) for name in struct.__struct_fields__)
    pairs = zip(struct.__struct_encode_fields__, values, strict=True)
    return {key: value for key, value in pairs if value is not UNSET}


def _as_json(value: object) -> Any:
    return _fields(value) if isinstance(value, Struct) else repr(value)


# msgspec's own JSON has no NaN, which the game can report.
_encode = json.JSONEncoder(separators=(",", ":"), default=_as_json).encode
