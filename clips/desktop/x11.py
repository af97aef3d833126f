"""A window on an X11 desktop."""

from collections.abc import Iterator
from contextlib import suppress

from Xlib import X, Xatom, error
from Xlib.display import Display
from Xlib.xobject.drawable import Window as Handle

from clips.desktop.window import Area, DesktopWindow
from clips.errors import ClipError

# A window manager nests a program's window in a frame or two.
_DEEPEST = 4


class X11Window(DesktopWindow):
    def __init__(self, pid: int) -> None:
        super().__init__(pid)
        try:
            self._display = Display()
        except error.DisplayError as cause:
            raise ClipError(f"there is no X11 display to record: {cause}") from cause
        self._root: Handle = self._display.screen().root
        self._area: Area | None = None
        found = max(self._candidates(self._root, _DEEPEST), key=lambda c: c[0], default=None)
        if found is None:
            self.close()
            raise self._not_found()
        self._handle = found[1]
        self._root.change_attributes(event_mask=X.SubstructureNotifyMask | X.StructureNotifyMask)
        self._handle.change_attributes(event_mask=X.StructureNotifyMask | X.VisibilityChangeMask)

    def clear_area(self) -> Area:
        """Looks at the desktop again only if the server has announced a change to it."""
        obscured = False
        try:
            self._display.get_input_focus()  # A round trip, after which every event is here.
            while self._display.pending_events():
                self._area = None
                event = self._display.next_event()
                if event.type == X.VisibilityNotify and event.state != X.VisibilityUnobscured:
                    obscured = True
            if self._area is None:
                self._area = super().clear_area()
        except (error.XError, error.ConnectionClosedError) as cause:
            raise self._unseen("was closed") from cause
        if obscured:
            raise self._unseen("was covered or off screen for a moment")
        return self._area

    def close(self) -> None:
        with suppress(error.ConnectionClosedError):
            self._display.close()

    def _candidates(self, parent: Handle, depth: int) -> Iterator[tuple[tuple[bool, int], Handle]]:
        """The process's windows, each with its rank: real windows first, then by size."""
        for child in parent.query_tree().children:
            with suppress(error.XError):  # Other windows come and go.
                owner = child.get_full_property(
                    self._display.get_atom("_NET_WM_PID"), Xatom.CARDINAL
                )
                if owner and list(owner.value) == [self.pid]:
                    real = _is_shown(child) or child.get_wm_state() is not None
                    yield (real, self._inside(child).pixels), child
                elif depth > 1:
                    yield from self._candidates(child, depth - 1)

    def _inside(self, handle: Handle) -> Area:
        size, corner = handle.get_geometry(), self._root.translate_coords(handle.id, 0, 0)
        return Area.sized(corner.x, corner.y, size.width, size.height)

    def _client_area(self) -> Area | None:
        return self._inside(self._handle) if _is_shown(self._handle) else None

    def _screens(self) -> set[Area]:
        return {self._inside(self._root)}

    def _cover(self, area: Area) -> str | None:
        frame = self._handle
        while (parent := frame.query_tree().parent) != self._root:
            frame = parent
        bottom_to_top = self._root.query_tree().children
        for other in bottom_to_top[bottom_to_top.index(frame) + 1 :]:
            with suppress(error.XError):
                if _is_shown(other) and _outside(other).overlap(area):
                    return f"window {other.id:#x}"
        return None


def _is_shown(handle: Handle) -> bool:
    attributes = handle.get_attributes()
    return bool(attributes.map_state == X.IsViewable and attributes.win_class == X.InputOutput)


def _outside(top_level: Handle) -> Area:
    place = top_level.get_geometry()
    border = 2 * place.border_width
    return Area.sized(place.x, place.y, place.width + border, place.height + border)
