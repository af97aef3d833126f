"""While a step takes long, say what it is waiting for and what it last saw."""

import asyncio
from collections.abc import Callable
from itertools import count

from runner.play.stage import Stage

EVERY_SECONDS = 15


async def report_long_wait(stage: Stage, tell: Callable[[str], None]) -> None:
    """Goes on until it is cancelled."""
    for waited in count(EVERY_SECONDS, EVERY_SECONDS):
        await asyncio.sleep(EVERY_SECONDS)
        if waiting := stage.outcome.waiting:
            # A scenario's own pattern may take seconds, and the watchdog must keep running.
            tell(f"{waited} s, waiting for {await asyncio.to_thread(waiting)}")
        else:
            tell(f"{waited} s, not done yet; {_last_lines(stage)}")


def _last_lines(stage: Stage) -> str:
    """For a step that does not say what it saw."""
    logs = {game.name: game.log.after(game.log.end.lines - 1).text() for game in stage.games}
    lines = (f"the {name} last logged {text.strip()}" for name, text in logs.items() if text)
    return "; ".join(lines) or "no game has logged anything"
