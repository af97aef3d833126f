"""Keep the games up, and evaluate the expressions that the user types. None of it is evidence."""

import asyncio
import math
import signal
import sys
import threading
from collections.abc import Iterator
from concurrent.futures import Future, wait
from contextlib import ExitStack, contextmanager
from pprint import pformat
from typing import Any

from judge.functions import Sources
from judge.report.terminal import say
from runner.play.evaluation import evaluate
from runner.play.stage import Stage, finding_for
from scenarios.expressions.errors import ExpressionError, Read

POLL_SECONDS = 0.05
ENDINGS = ("quit", "exit", "quit()", "exit()")
LONGEST_ANSWER = 20_000

# A read cannot be cancelled, so one that Ctrl-C has left waiting serves the next prompt.
_unanswered: dict[Any, Future[bytes]] = {}


async def prompt(stage: Stage, why: str) -> None:
    say(f"{why}. The games are held. Type an expression, or `quit` to clean up and close.", "bold")
    say(f"saved has: {', '.join(stage.replay.expressions.saved) or 'nothing'}")
    with _without_time_limits(stage), ExitStack() as restore:
        talk = asyncio.create_task(_answer_lines(stage))
        restore.callback(talk.cancel)
        if threading.current_thread() is threading.main_thread():
            earlier = signal.signal(
                signal.SIGINT, lambda *_: talk.get_loop().call_soon_threadsafe(talk.cancel)
            )
            restore.callback(signal.signal, signal.SIGINT, earlier)
        await asyncio.wait([talk])
        # On Windows, Ctrl-C ends the read a moment before its signal comes.
        await asyncio.sleep(2 * POLL_SECONDS)
    say("")


@contextmanager
def _without_time_limits(stage: Stage) -> Iterator[None]:
    """Suspend the deadline and hang detection: the user may pause or debug a game."""
    left = stage.deadline - stage.now()
    watched = [game for game in stage.games if game.watched_for_hang]
    stage.deadline = math.inf
    for game in watched:
        game.watched_for_hang = False
    try:
        yield
    finally:
        stage.deadline = stage.now() + left
        for game in watched:
            game.watch_for_hang(True, stage.now())


async def _answer_lines(stage: Stage) -> None:
    while True:
        say("> ", end="")
        line = await _next_line()
        if not line or (source := line.decode("utf-8-sig", "replace").strip()) in ENDINGS:
            return
        if source:
            say((await _answer(stage, source))[:LONGEST_ANSWER])


async def _answer(stage: Stage, source: str) -> str:
    reads: dict[Read, Any] = {}
    try:
        value = await evaluate(stage, source, None, reads)
        sources = Sources(stage.evidence(), stage.replay.expressions.saved, reads)
        parts = sources.explain(source) if value is False else []
        return "\n  ".join([pformat(value, width=100, sort_dicts=False), *parts])
    except ExpressionError as error:
        return f"error: {error}"
    except Exception as error:
        return f"error: {finding_for(error).message}"


def _read_into(line: Future[bytes], stream: Any) -> None:
    try:
        line.set_result(stream.readline())
    except OSError, ValueError:
        line.set_result(b"")


async def _next_line() -> bytes:
    """Empty at the end of the input."""
    if sys.stdin is None:
        return b""
    # Unbuffered, because Python cannot exit while a thread holds the buffer's lock.
    stream = sys.stdin.buffer.raw  # type: ignore[union-attr]
    if stream not in _unanswered:
        _unanswered[stream] = Future()
        threading.Thread(target=_read_into, args=(_unanswered[stream], stream), daemon=True).start()
    # The wait is in real time, which keeps a simulated game near its real speed.
    while not (await asyncio.to_thread(wait, [_unanswered[stream]], POLL_SECONDS)).done:
        await asyncio.sleep(POLL_SECONDS)
    return _unanswered.pop(stream).result()
