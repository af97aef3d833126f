import asyncio
import threading

import pytest

from runner.rig.simulated.virtual_time import VirtualTimeLoop
from tests.runner.rig.simulated.table import now, play


def test_sleeping_ticks_the_world_sixty_times_a_second_from_zero():
    ticks = []

    async def script():
        started = now()
        await asyncio.sleep(100)
        return started, now()

    with asyncio.Runner(loop_factory=lambda: VirtualTimeLoop(lambda: ticks.append(1))) as runner:
        assert runner.run(script()) == (0, pytest.approx(100))
    assert len(ticks) == 6000


def test_a_thread_job_runs_inline_while_time_stands_still():
    async def script(table):
        await asyncio.sleep(1)
        assert await asyncio.to_thread(threading.get_ident) == threading.get_ident()
        with pytest.raises(ZeroDivisionError):
            await asyncio.to_thread(divmod, 1, 0)
        assert now() == 1

    play(script)


def test_waiting_for_output_ends_with_the_next_line_and_not_before():
    async def script(table):
        waiting = asyncio.create_task(table.rig.wait_for_output())
        await asyncio.sleep(10)
        assert not waiting.done()
        await table.start_relay()
        await waiting
        assert now() < 10.02

    play(script)
