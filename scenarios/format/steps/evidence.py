"""Evidence."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Annotated

from scenarios.declaration import (
    Limits,
    Millis,
    Name,
    SavedName,
    Seat,
    Seats,
    WindowName,
)
from scenarios.format.step import Filming, Step
from scenarios.format.steps.control import PollMillis
from scenarios.game.save import CHARACTERS, FORMS, SAVE_SIZE, SNAPSHOT_RANGES, SaveRange
from scenarios.suggestion import suggest

GAME_CLIP_LIMIT = 30
ClipSeconds = Annotated[float, Limits(0.1, 3600), "Its length; the game films 30 s at most."]
FramesPerSecond = Annotated[int, Limits(1, 60), "Frames a second."]
Rows = Annotated[Sequence[SaveRange], "SAVE ranges, each as [label, offset, length]."]
PERSONAL_ROWS = (CHARACTERS, FORMS)


def range_mistakes(key: str, spans: Iterable[SaveRange]) -> Iterator[tuple[str, str]]:
    for span in spans:
        if span.offset < 0 or span.length < 1 or span.offset + span.length > SAVE_SIZE:
            yield key, f"{span.label!r} must hold a byte and lie within the {SAVE_SIZE} of SAVE"


class Capture(Step, called="capture"):
    """Take a picture of a game's screen."""

    name: Annotated[Name, "The file is `<name>_<instance>.png`."] = "capture"


class Clip(Step, called="clip"):
    """Film a game's screen."""

    name: Annotated[Name, "The file is `<name>_<instance>.mp4`."] = "clip"
    seconds: ClipSeconds = 5
    fps: FramesPerSecond = 30
    background: Annotated[bool, "Go on to the next step while it films."] = False

    def clips_filmed(self) -> list[Filming]:
        return [Filming(self.instance, self.seconds, self.fps)]


class ClipWait(Step, called="clip_wait"):
    """Wait for every background clip."""

    uses_instance = False

    require: Annotated[bool, "There must be at least one."] = False


class RecordStart(Step, called="record"):
    """Start sampling where the players and party members stand, 20 times a second at most."""

    uses_instance = False

    as_: Annotated[Name, "Stores the recording, for `.rows`, `puppet_error` and `jitter_stats`."]
    instances: Annotated[Seats, Limits(1), "The seats to sample."] = (0, 1)


class RecordStop(Step, called="record_stop"):
    """End a recording and write it to `<as>.csv`."""

    uses_instance = False

    as_: Annotated[SavedName, "The `as` of the `record` step."]
    instances: Annotated[Seats | None, "Not needed: every seat's sampling ends."] = None

    def stored_names(self) -> Iterator[str]:
        return iter(())


class ProgressSnapshot(Step, called="progress_snapshot"):
    """Read ranges of the SAVE block, and compare them with an earlier snapshot."""

    instances: Annotated[Seats | None, "The seats to read; `instance` if left out."] = None
    as_: Annotated[Name, "Stores the bytes and the differences."] = "progress"
    extra_ranges: Rows = ()
    only: Annotated[Sequence[str], "Read only the ranges with these labels."] = ()
    compare: Annotated[SavedName | None, "The `as` of an earlier snapshot."] = None

    @property
    def seats(self) -> Sequence[int]:
        return (self.instance,) if self.instances is None else self.instances

    @property
    def ranges(self) -> list[SaveRange]:
        by_label = {span.label: span for span in (*SNAPSHOT_RANGES, *self.extra_ranges)}
        return [span for span in by_label.values() if not self.only or span.label in self.only]

    def mistakes(self) -> Iterator[tuple[str, str]]:
        yield from range_mistakes("extraRanges", self.extra_ranges)
        labels = [span.label for span in (*SNAPSHOT_RANGES, *self.extra_ranges)]
        for label in self.only:
            if label not in labels:
                yield "only", f"unknown range {label!r}; {suggest(label, labels)}"


class Observe(Step, called="observe"):
    """Record every seat's room, actors and SAVE rows as a named moment, for checks to judge."""

    name: Annotated[Name, "The moment's name."]
    rows: Rows = PERSONAL_ROWS

    @property
    def observes_moment(self) -> str:
        return self.name

    def mistakes(self) -> Iterator[tuple[str, str]]:
        return range_mistakes("rows", self.rows)


class OpenWindow(Observe, called="open_window"):
    """Observe, and start a named stretch of the run for checks and log counts to refer to."""

    name: Annotated[Name, "The window's name."]

    @property
    def opens_window(self) -> str:
        return self.name


class CloseWindow(Step, called="close_window"):
    """Observe the rows that the window was opened with, and end it."""

    name: Annotated[WindowName, "The window's name."]

    @property
    def closes_window(self) -> str:
        return self.name


class CoopVerdict(Step, called="coop_verdict"):
    """Judge from the logs so far whether the friends followed the host and stayed in step."""

    depends_on_play = False
    judges = True
    uses_instance = False

    host: Annotated[Seat, "The hosting seat."] = 0
    friends: Annotated[Seats | None, "The following seats; all others if left out."] = None
    require: Annotated[bool, "Fail on any problem."] = True
    arrival_timeout_ms: Annotated[Millis | None, "First wait for the friends to arrive."] = None
    poll_ms: PollMillis = 250
    as_: Annotated[Name, "Stores the problems, warnings and rooms."] = "coop_verdict"

    def friends_among(self, seats: int) -> Sequence[int]:
        others = [seat for seat in range(seats) if seat != self.host]
        return others if self.friends is None else self.friends
