"""Run a suite for the command line, and give its exit code."""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager

from runner.interruption import Interruption
from runner.suite.results import write_results
from runner.suite.running import Request, Suite
from runner.suite.station import LocalStation, Setup, Station
from runner.suite.summary import show_summary


@contextmanager
def stations_here(setup: Setup, count: int) -> Iterator[Sequence[Station]]:
    if count == 1:
        with closing(LocalStation(setup)) as station:
            yield [station]
        return
    from runner.suite.child import ChildStation

    with ExitStack() as children:
        names = (f"job {number}" for number in range(1, count + 1))
        yield [children.enter_context(closing(ChildStation(name, setup))) for name in names]


def run_suite(request: Request, stations: AbstractContextManager[Sequence[Station]]) -> int:
    stop = Interruption()
    with stop.on_signals():
        with stations as ready:
            outcome = Suite(request, ready, stop).run()
        if request.live_checks:
            from runner.suite.live_checks import show_live_checks

            outcome.gaps += show_live_checks(outcome)
        show_summary(outcome, write_results(outcome))
    return outcome.exit_code
