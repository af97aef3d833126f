"""Turn Ctrl-C and SIGTERM into an orderly end. A second one never cuts the clean-up short."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

SIGNALS = [
    getattr(signal, name)
    for name in ("SIGINT", "SIGTERM", "SIGBREAK", "SIGHUP")
    if hasattr(signal, name)
]


class StopRequest:
    def __init__(self) -> None:
        self.reason: str | None = None
        self._handler: Callable[[str], None] | None = None

    def request(self, reason: str) -> None:
        """May be called from any thread."""
        if self.reason is None:
            self.reason = reason
            if self._handler:
                self._handler(reason)

    @contextmanager
    def on_signals(self) -> Iterator[None]:
        with ExitStack() as restore:
            for number in SIGNALS if threading.current_thread() is threading.main_thread() else ():
                earlier = signal.signal(number, lambda n, _: self.request(signal.Signals(n).name))
                restore.callback(signal.signal, number, earlier)
            yield

    @contextmanager
    def handled_by(self, handler: Callable[[str], None]) -> Iterator[None]:
        self._handler = handler
        if self.reason:
            handler(self.reason)
        try:
            yield
        finally:
            self._handler = None
