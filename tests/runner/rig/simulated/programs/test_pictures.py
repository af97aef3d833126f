import asyncio
import json

import av
import cv2
import pytest

from scenarios.game import title_menu
from tests.runner.rig.simulated.table import now, play


def test_the_title_menu_lights_the_chosen_row(tmp_path):
    async def lit_rows(seat):
        picture = cv2.imread((await seat.ask("capture", "--out", tmp_path / "a.png"))["path"])
        return [
            all(
                title_menu.is_highlight(*picture[row // 3, column // 3][::-1])
                for column in title_menu.PROBE_COLUMNS
            )
            for row in (title_menu.NEW_GAME_ROW, title_menu.LOAD_ROW)
        ]

    async def script(table):
        seat = await table.launch()
        assert await lit_rows(seat) == [False, False]
        await asyncio.sleep(30)
        assert await lit_rows(seat) == [True, False]
        await seat.press("down")
        assert await lit_rows(seat) == [False, True]
        await seat.press("cross")
        assert await lit_rows(seat) == [False, False]

    play(script)


def test_a_clip_films_the_play_and_keeps_the_lease_through_encoding(tmp_path):
    path = tmp_path / "new" / "walk.mp4"

    async def script(table):
        (seat,) = await table.boot({})
        started = now()
        filming = asyncio.create_task(seat.ask("clip", "--seconds", 2, "--fps", 25, "--out", path))
        await seat.ask("player-input", "--ly", 1, "--duration-ms", 3500)
        assert (await seat.ask("capture"))["error"] == "Capture caller lease Busy"
        assert not path.exists()
        reply = await filming
        assert now() - started == pytest.approx(4.5, abs=0.1)
        assert (await seat.ask("capture"))["ok"]
        return reply

    reply = play(script)
    with av.open(str(path)) as container:
        assert container.streams.video[0].codec_context.name == "h264"
        frames = [frame.to_ndarray(format="gray") for frame in container.decode(video=0)]
    assert len(frames) == reply["frames"] == 50
    assert cv2.absdiff(frames[0], frames[-1]).max() > 100
    assert json.loads(path.with_name("walk.mp4.receipt.json").read_bytes()) == reply
    assert len(path.with_name("walk.mp4.capture-time.jsonl").read_bytes().splitlines()) == 50


def test_a_clip_of_a_game_that_freezes_fails_and_leaves_no_file(tmp_path):
    async def script(table):
        seat = await table.launch()
        filming = asyncio.create_task(seat.ask("clip", "--seconds", 1, "--out", tmp_path / "a.mp4"))
        await asyncio.sleep(0.8)
        table.rig.suspend(seat.pid)
        return await filming

    assert "stopped presenting" in play(script)["error"]
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("value", ["nan", "inf", "1e30"])
def test_a_body_poked_to_nowhere_does_not_stop_the_world(value):
    async def script(table):
        host, friend = await table.reach_hold()
        await friend.sees("client arrived epoch=3")
        await friend.place(value, value, value)
        await friend.press("circle")
        await asyncio.sleep(15)
        return [(await seat.ask("capture"))["ok"] for seat in (host, friend)]

    assert play(script) == [True, True]
