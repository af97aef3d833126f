"""Run a suite for the command line, and give its exit code."""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager

from runner.stop_request import StopRequest
from runner.suite.executor import Executor, LocalExecutor, RigSetup
from runner.suite.outcome import SuiteOutcome
from runner.suite.results import write_results
from runner.suite.running import Suite, SuiteRequest
from runner.suite.summary import show_summary


@contextmanager
def executors_here(setup: RigSetup, count: int, *, quiet: bool) -> Iterator[Sequence[Executor]]:
    if count == 1:
        with closing(LocalExecutor(setup, quiet=quiet)) as executor:
            yield [executor]
        return
    from runner.suite.child_executor import ChildExecutor

    with ExitStack() as children:
        names = (f"job {number}" for number in range(1, count + 1))
        yield [children.enter_context(closing(ChildExecutor(name, setup))) for name in names]


def run_suite(
    request: SuiteRequest, executors: AbstractContextManager[Sequence[Executor]]
) -> SuiteOutcome:
    stop = StopRequest()
    with stop.on_signals():
        with executors as ready:
            outcome = Suite(request, ready, stop).run()
        if request.live_checks:
            from runner.suite.live_checks import report_live_checks

            outcome.gaps += report_live_checks(outcome)
        show_summary(outcome, write_results(outcome), quiet=request.quiet)
    return outcome
