"""How far a pass rate can be trusted, and which scenarios are flaky or slow."""

from collections.abc import Iterator, Sequence
from math import sqrt
from statistics import NormalDist, median

from judge.history.record import UNRECORDED, RunRecord

Z = NormalDist().inv_cdf(0.975)
FEWEST_TO_COMPARE = 2
SLOWER_THAN_USUAL = 1.5
SLOWER_THAN_THE_SUITE = 3
NOTICEABLE_SECONDS = 10


def pass_interval(passed: int, runs: int) -> tuple[float, float]:
    """Wilson's 95% interval, in percent. It stays wide when a few runs all pass."""
    middle, spread = passed + Z**2 / 2, Z * sqrt(passed * (runs - passed) / runs + Z**2 / 4)
    low, high = (100 * (middle + side) / (runs + Z**2) for side in (-spread, spread))
    return abs(round(low, 1)), round(high, 1)


def is_flaky(runs: Sequence[RunRecord]) -> bool:
    """For the runs of one scenario on one build. Unrecorded builds may be many."""
    has_both = any(run.passed for run in runs) and any(run.failed for run in runs)
    return has_both and runs[0].build != UNRECORDED


def marks(run: RunRecord, suite: Sequence[RunRecord], earlier: Sequence[RunRecord]) -> list[str]:
    """What the suite's page says about one of its runs."""
    same = [one for one in (*suite, *earlier) if _test_of(one) == _test_of(run)]
    on_build = [one for one in same if one.build == run.build]
    passed, failed = sum(one.passed for one in on_build), sum(one.failed for one in on_build)
    flaky = [f"flaky: {passed} passed and {failed} failed on this build"] * is_flaky(on_build)
    usual = [one for one in same if one.passed and one is not run]
    others = [one for one in suite if one.passed and _test_of(one) != _test_of(run)]
    return [
        *flaky,
        *_slow(run, usual, SLOWER_THAN_USUAL, "its usual"),
        *_slow(run, others, SLOWER_THAN_THE_SUITE, "the other scenarios'"),
    ]


def _test_of(run: RunRecord) -> tuple[str, str, str]:
    return run.rig, run.scenario, run.steps_digest


def _slow(run: RunRecord, peers: Sequence[RunRecord], factor: float, whose: str) -> Iterator[str]:
    if len(peers) >= FEWEST_TO_COMPARE:
        typical = median(peer.seconds for peer in peers)
        if run.seconds > max(factor * typical, typical + NOTICEABLE_SECONDS):
            yield f"slow: {run.seconds:.0f} s against {whose} {typical:.0f} s"
