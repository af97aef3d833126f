"""Keep every executor busy. One executor works in this thread; several get a thread each."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from functools import partial

from runner.suite.executor import Executor

type Work[Result] = Callable[[], Result]

SIGNAL_SECONDS = 0.2  # Windows delivers Ctrl-C only between waits


def keep_busy[Result](
    executors: Sequence[Executor], next_work: Callable[[Executor], Work[Result] | None]
) -> Iterator[Result]:
    """Yield results as they come. An idle executor is offered work after each result."""
    if len(executors) == 1:
        while work := next_work(executors[0]):
            yield work()
        return
    busy: dict[Future[Result], Executor] = {}
    with ThreadPoolExecutor(max(len(executors), 1)) as threads:
        try:
            while True:
                for executor in executors:
                    if executor not in busy.values() and (work := next_work(executor)):
                        busy[threads.submit(work)] = executor
                if not busy:
                    return
                for done in list(wait(busy, SIGNAL_SECONDS, FIRST_COMPLETED).done)[:1]:
                    del busy[done]
                    yield done.result()
        finally:
            for executor in busy.values():
                executor.interrupt("the suite has stopped")


def ask_each[Result](
    executors: Sequence[Executor], question: Callable[[Executor], Result]
) -> list[tuple[Executor, Result | Exception]]:
    """Ask all executors at once. Where one raises, the error stands for its answer."""
    unasked = set(executors)

    def ask(executor: Executor) -> tuple[Executor, Result | Exception]:
        try:
            return executor, question(executor)
        except Exception as error:
            return executor, error

    def next_work(executor: Executor) -> Work[tuple[Executor, Result | Exception]] | None:
        if executor not in unasked:
            return None
        unasked.remove(executor)
        return partial(ask, executor)

    return sorted(keep_busy(executors, next_work), key=lambda pair: executors.index(pair[0]))
