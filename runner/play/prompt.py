"""Stop a run for `--until` or `--hold-on-failure`, and take commands from the terminal."""

import asyncio
import signal
import sys
import threading
from concurrent.futures import Future
from contextlib import ExitStack
from typing import Any

from judge.finding import Cause, inconclusive
from judge.report.terminal import say
from runner.play.engine import Engine
from runner.play.held_games import HeldGames
from runner.play.resting import idle_until
from runner.play.stage import Stage

ENDINGS = ("quit", "exit", "quit()", "exit()")
SIGNAL_SECONDS = 0.1

# A read cannot be cancelled, so one that Ctrl-C has left waiting serves the next prompt.
_unanswered: dict[Any, Future[bytes]] = {}


async def play_and_hold(engine: Engine, stage: Stage) -> None:
    """Plays the main steps. The caller goes on with the cleanup."""
    until, on_failure = stage.settings.until_step, stage.settings.hold_on_failure
    numbers = range(len(stage.scenario.steps) if until is None else until)
    await engine.play(numbers, stop_on_failure=on_failure)
    if stage.ended.is_set():
        return
    wrong = next((v for v in stage.replay.verdicts if not v.finding.holds), None)
    why = None
    if until is not None and stage.replay.is_due(until):
        why = f"--until stopped the run before step {until}"
        stage.trouble(inconclusive(why, Cause.HARNESS))
    elif wrong and (on_failure or until is not None):
        why = f"step {wrong.number} ({wrong.step.do}) ended as {wrong.finding.status}"
    if why and stage.games:
        async with HeldGames(engine, stage).aside() as games:
            # The cleanup steps meet a game that the scenario did not bring about.
            stage.journal.warn(f"the games were held: {why}", derails=True)
            await _prompt(games, f"{why}: {wrong.finding.message}" if wrong else why)


async def _prompt(games: HeldGames, why: str) -> None:
    how = "Type an expression, `do` and a step, or `quit` to clean up and close"
    say(f"{why}. The games are held. {how}.", "bold")
    say(f"saved has: {', '.join(games.stage.replay.expressions.saved) or 'nothing'}")
    with ExitStack() as restore:
        talk = asyncio.create_task(_answer_lines(games))
        restore.callback(talk.cancel)
        if threading.current_thread() is threading.main_thread():
            earlier = signal.signal(
                signal.SIGINT, lambda *_: talk.get_loop().call_soon_threadsafe(talk.cancel)
            )
            restore.callback(signal.signal, signal.SIGINT, earlier)
        await asyncio.wait([talk])
        # On Windows, Ctrl-C ends the read a moment before its signal comes.
        await asyncio.sleep(SIGNAL_SECONDS)
    say("")


async def _answer_lines(games: HeldGames) -> None:
    while True:
        say("> ", end="")
        line = await _next_line()
        if not line or (text := line.decode("utf-8-sig", "replace").strip()) in ENDINGS:
            return
        if text.startswith("do "):
            await games.do(text.removeprefix("do "))
        elif text:
            await games.evaluate(text)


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
    await idle_until(_unanswered[stream].done)
    return _unanswered.pop(stream).result()
