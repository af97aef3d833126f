"""The numbers that a run gives its report and the history. None of them decides a verdict."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import count, pairwise
from math import dist, isfinite
from statistics import fmean, median
from typing import NamedTuple

from judge.checks.admission.lease import find_leases
from judge.checks.games import friend_games, games, host_game
from judge.evidence.lines.mirror_trace import HostPose, MirroredPose
from judge.evidence.lines.sync import FriendArrived, HostArrived
from judge.evidence.model import Evidence
from judge.finding import Concluded
from judge.status import Status
from judge.verdict import Verdict
from scenarios.format.steps.control import Measure

HOLD_LENGTH = "holdLength"


class Measured(NamedTuple):
    value: float
    unit: str

    def __str__(self) -> str:
        return f"{self.value:,} {self.unit}".rstrip()


def hold_lengths(evidence: Evidence) -> Iterator[float]:
    return (lease.end.elapsed_ms for lease in find_leases(evidence) if lease.end)


def arrival_lags(evidence: Evidence) -> Iterator[float]:
    """From the host's arrival in a room to each friend's, as the runner saw their lines."""
    host = {one.epoch: evidence.time_of(one.line) for one in host_game(evidence).read(HostArrived)}
    for friend in friend_games(evidence):
        # The first arrival is the join, into a room that the host may have been in for long.
        for before, arrived in pairwise(friend.read(FriendArrived)):
            led, followed = host.get(arrived.epoch), evidence.time_of(arrived.line)
            if arrived.epoch != before.epoch and led is not None and followed is not None:
                yield (followed - led) * 1000


def mirror_gaps(evidence: Evidence) -> Iterator[float]:
    """How far each enemy that the host drives is from where the host had it in that frame."""
    host = {(one.net_id, one.host_frame): one.pos for one in host_game(evidence).read(HostPose)}
    for friend in friend_games(evidence):
        for pose in friend.read(MirroredPose):
            if (
                pose.driven
                and not pose.blend
                and (true := host.get((pose.net_id, pose.host_frame)))
            ):
                yield dist(true, pose.pos)


def frame_rates(evidence: Evidence) -> Iterator[float]:
    """Each seat's mean. Only changes are sampled, so each counts for as long as it lasted."""
    for game in games(evidence):
        samples = [one for one in game.samples_of("fps") if isinstance(one.value, int)]
        times = [*(sample.t for sample in samples), evidence.now.t]
        if samples and times[-1] > times[0]:
            yield fmean([s.value for s in samples], [end - start for start, end in pairwise(times)])


class BuiltIn(NamedTuple):
    values: Callable[[Evidence], Iterator[float]]
    summary: Callable[[list[float]], float]
    unit: str


BUILT_IN = {
    HOLD_LENGTH: BuiltIn(hold_lengths, max, "ms"),
    "arrivalLag": BuiltIn(arrival_lags, median, "ms"),
    "mirrorGap": BuiltIn(mirror_gaps, max, "units"),
    "frameRate": BuiltIn(frame_rates, min, "fps"),
}


def measures_of(verdict: Verdict) -> dict[str, Measured]:
    """The built-in ones that the run shows, then its steps'. A taken name gets a number."""
    measures = {}
    for name, (values, summary, unit) in BUILT_IN.items():
        with suppress(Concluded):  # the log is missing or damaged
            if found := list(filter(isfinite, values(verdict.evidence))):
                measures[name] = Measured(round(summary(found), 1), unit)
    for played in verdict.steps:
        if isinstance(step := played.step, Measure) and played.finding.status is Status.PASS:
            names = (step.name if n == 1 else f"{step.name} ({n})" for n in count(1))
            free = next(name for name in names if name not in measures)
            measures[free] = Measured(played.result["value"], step.unit)
    return measures
