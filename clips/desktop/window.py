"""What the recorder needs to know about a window, on any platform."""

from abc import ABC, abstractmethod
from typing import NamedTuple, Self

from clips.errors import ClipError


class Area(NamedTuple):
    """A rectangle of the desktop, in physical pixels."""

    left: int
    top: int
    right: int
    bottom: int

    @classmethod
    def sized(cls, left: int, top: int, width: int, height: int) -> Self:
        return cls(left, top, left + width, top + height)

    @property
    def pixels(self) -> int:
        return max(self.right - self.left, 0) * max(self.bottom - self.top, 0)

    def overlap(self, other: Area) -> int:
        """How many pixels lie in both."""
        return Area(
            max(self.left, other.left),
            max(self.top, other.top),
            min(self.right, other.right),
            min(self.bottom, other.bottom),
        ).pixels


class DesktopWindow(ABC):
    """A process's main window."""

    def __init__(self, pid: int) -> None:
        self.pid = pid

    def clear_area(self) -> Area:
        """The client area. Raises ClipError unless the screen shows every pixel of it."""
        area = self._client_area()
        if area is None:
            raise self._unseen("is minimised or hidden")
        if sum(area.overlap(screen) for screen in self._screens()) < area.pixels:
            raise self._unseen("is partly or wholly off screen")
        if cover := self._cover(area):
            raise self._unseen(f"is covered by {cover}")
        return area

    @abstractmethod
    def close(self) -> None: ...

    @abstractmethod
    def _client_area(self) -> Area | None:
        """None if the window is not shown."""

    @abstractmethod
    def _screens(self) -> set[Area]: ...

    @abstractmethod
    def _cover(self, area: Area) -> str | None:
        """Describe a window that lies over the area, but not by its title, which may be private."""

    def _unseen(self, why: str) -> ClipError:
        return ClipError(f"the window of process {self.pid} {why}")

    def _not_found(self) -> ClipError:
        return ClipError(f"process {self.pid} has no window")
