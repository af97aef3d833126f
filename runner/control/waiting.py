"""Ways to wait that asyncio lacks."""

import asyncio
from collections.abc import Coroutine
from contextlib import suppress
from typing import Any


async def pause(until: asyncio.Event, seconds: float) -> None:
    """Sleep, unless the event comes first."""
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            await until.wait()


async def together(*calls: Any) -> list[Any]:
    """Await side by side. The first error cancels the rest, and is raised as it is."""
    if len(calls) == 1:
        return [await calls[0]]
    try:
        async with asyncio.TaskGroup() as group:
            tasks = [group.create_task(call) for call in calls]
    except ExceptionGroup as errors:
        raise errors.exceptions[0] from None
    return [task.result() for task in tasks]


async def first_of(*work: Coroutine[Any, Any, object]) -> None:
    """Run side by side until one ends, and cancel the rest. Its error, if any, is raised."""
    tasks = [asyncio.create_task(each) for each in work]
    try:
        done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        done.pop().result()
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)


async def uninterrupted(work: Coroutine[Any, Any, object]) -> None:
    """Finish this work, even if the caller is cancelled meanwhile."""
    task = asyncio.create_task(work)
    try:
        await asyncio.shield(task)
    except asyncio.CancelledError:
        await asyncio.gather(task, return_exceptions=True)
        raise
