"""Give each stand-in game a real window on an X11 display."""

import asyncio
from collections.abc import Sequence
from contextlib import closing

import cv2
from Xlib import X, Xatom
from Xlib.display import Display
from Xlib.xobject.drawable import Window

from runner.rig.simulated.screen import views
from runner.rig.simulated.screen.canvas import HEIGHT, WIDTH, Canvas
from runner.rig.simulated.world import World

FRAME_SECONDS = 0.1
ROWS_A_REQUEST = 90  # an X11 request holds 256 KB at most


def open_window(display: Display, pid: int, place: Sequence[int], colour: int = 0) -> Window:
    """Show a window of the process at (left, top, width, height)."""
    left, top, width, height = place
    window: Window = display.screen().root.create_window(
        left, top, width, height, 0, X.CopyFromParent, background_pixel=colour
    )
    window.change_property(display.get_atom("_NET_WM_PID"), Xatom.CARDINAL, 32, [pid])
    window.map()
    display.sync()
    return window


async def show_windows(world: World) -> None:
    """Side by side, in the order of their launches."""
    windows: dict[int, Window] = {}
    with closing(Display()) as display:
        while True:
            for pid in windows.keys() - world.games.keys():
                windows.pop(pid).destroy()
            for place, (pid, game) in enumerate(world.games.items()):
                if pid not in windows:
                    windows[pid] = open_window(display, pid, (0, 0, WIDTH, HEIGHT))
                windows[pid].configure(x=place * WIDTH)
                _paint(windows[pid], views.window(game))
            display.sync()
            await asyncio.sleep(FRAME_SECONDS)


def _paint(window: Window, canvas: Canvas) -> None:
    pixels, pen = cv2.cvtColor(canvas.pixels(), cv2.COLOR_BGR2BGRA), window.create_gc()
    for top in range(0, HEIGHT, ROWS_A_REQUEST):
        rows = pixels[top : top + ROWS_A_REQUEST]
        window.put_image(pen.id, 0, top, WIDTH, len(rows), X.ZPixmap, 24, 0, rows.tobytes())
    pen.free()
