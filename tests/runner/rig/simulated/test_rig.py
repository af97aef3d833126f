import asyncio
import hashlib
import os
import subprocess
import sys
from pathlib import Path

import pytest

from runner.rig.interface import RigError, RigUnavailable
from runner.rig.simulated.rig import SimulatedRig
from scenarios.game.channels import DOWNED, WARP, WarpAt
from scenarios.game.save import SAVE, SIGNATURE
from tests.runner.rig.simulated.table import play


def logs_digest(seed):
    async def script(table):
        seats = await table.reach_hold(link=("--link-jitter-ms", "30", "--link-loss", "5"))
        await asyncio.sleep(20)
        return "".join(output.text for output in (*seats, table.relay))

    return hashlib.sha256(play(script, seed).encode()).hexdigest()


def test_a_seed_gives_the_same_logs_in_another_process_and_another_seed_does_not():
    code = f"from {__name__} import logs_digest; print(logs_digest(7))"
    root, env = Path(__file__).parents[4], os.environ | {"PYTHONHASHSEED": "123"}
    elsewhere = subprocess.check_output([sys.executable, "-c", code], cwd=root, env=env, text=True)
    assert elsewhere.strip() == logs_digest(7) != logs_digest(8)


def test_an_unknown_fault_is_refused_with_the_known_ones():
    with pytest.raises(RigUnavailable, match=r"'shared-stats'.*shared-status"):
        SimulatedRig(fault="shared-stats")


def test_closing_removes_the_save_folder():
    rig = SimulatedRig(seed=3, fault="frozen-clone")
    assert rig.describe() == {"seed": 3, "fault": "frozen-clone"}
    assert sum(path.is_file() for path in rig.saves.rglob("*")) == 4
    rig.close()
    assert not rig.saves.exists()


def test_direct_reads_see_the_games_memory_until_it_is_killed():
    async def script(table):
        (seat,) = await table.boot({})
        base = int((await seat.ask("peek", "--rva", "0"))["moduleBase"], 16)
        memory = table.rig.open_memory(seat.pid)
        assert memory.read(base + SAVE, 4) == SIGNATURE
        with pytest.raises(RigError, match="cannot read"):
            memory.read(base - 1, 4)
        assert (await seat.ask("kill"))["killed"] == [seat.pid]
        with pytest.raises(RigError, match="not running"):
            memory.read(base + SAVE, 4)
        assert table.rig.open_mapping(WARP.name(seat.pid)) is None

    play(script)


def test_the_frame_counter_stops_in_a_pause_and_when_suspended():
    async def script(table):
        (seat,) = await table.boot({})
        channel = table.rig.open_mapping(WARP.name(seat.pid))

        async def frames_in_a_second():
            before = channel.read(WarpAt.FRAME.offset, 4)
            await asyncio.sleep(1)
            after = channel.read(WarpAt.FRAME.offset, 4)
            return int.from_bytes(after, "little") - int.from_bytes(before, "little")

        for expected in (0, 60):
            await seat.press("start")
            assert await frames_in_a_second() == expected
        table.rig.suspend(seat.pid)
        assert await frames_in_a_second() == 0
        assert table.rig.is_running(seat.pid)

    play(script)


@pytest.mark.parametrize(
    ("env", "exists"),
    [
        ({"DOWNED_SPIKE": "1"}, False),
        ({"DOWNED_SPIKE_FIXTURE": "1"}, False),
        ({"DOWNED_SPIKE": "1", "DOWNED_SPIKE_FIXTURE": "1"}, True),
    ],
)
def test_the_downed_channel_needs_both_switches(env, exists):
    async def script(table):
        return table.rig.open_mapping(DOWNED.name((await table.launch(env)).pid)) is not None

    assert play(script) == exists


def test_a_crash_ends_the_game_and_leaves_a_dump_beside_its_log():
    async def script(table):
        seat = await table.launch()
        await seat.ask("crash")
        await asyncio.sleep(1)
        assert not table.rig.is_running(seat.pid)
        assert Path(seat.log_path).with_name(f"kh2coop_crash_{seat.pid}.dmp").stat().st_size
        assert seat.lines("[crash]")
        assert seat.text.count("\n") == seat.text.count("\r\n")

    play(script)
