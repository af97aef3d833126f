"""Keep every station busy. One station works in this thread; several get a thread each."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from functools import partial
from typing import TypeVar

from runner.suite.station import Station

Result = TypeVar("Result")
Work = Callable[[], Result]

SIGNAL_SECONDS = 0.2  # Windows delivers Ctrl-C only between waits


def keep_busy(
    stations: Sequence[Station], next_work: Callable[[Station], Work[Result] | None]
) -> Iterator[Result]:
    """Results as they come. An idle station is asked again after each, until none has work."""
    if len(stations) == 1:
        while work := next_work(stations[0]):
            yield work()
        return
    busy: dict[Future[Result], Station] = {}
    with ThreadPoolExecutor(max(len(stations), 1)) as threads:
        try:
            while True:
                for station in stations:
                    if station not in busy.values() and (work := next_work(station)):
                        busy[threads.submit(work)] = station
                if not busy:
                    return
                for done in list(wait(busy, SIGNAL_SECONDS, FIRST_COMPLETED).done)[:1]:
                    del busy[done]
                    yield done.result()
        finally:
            for station in busy.values():
                station.interrupt("the suite has stopped")


def ask_each(
    stations: Sequence[Station], question: Callable[[Station], Result]
) -> list[tuple[Station, Result | Exception]]:
    """Side by side. A station that cannot answer gives its error."""
    unasked = set(stations)

    def ask(station: Station) -> tuple[Station, Result | Exception]:
        try:
            return station, question(station)
        except Exception as error:
            return station, error

    def next_work(station: Station) -> Work[tuple[Station, Result | Exception]] | None:
        if station not in unasked:
            return None
        unasked.remove(station)
        return partial(ask, station)

    return sorted(keep_busy(stations, next_work), key=lambda pair: stations.index(pair[0]))
