"""The named checks."""

from collections.abc import Iterator, Sequence
from typing import Annotated

from scenarios.declaration import MomentName, Seats, WindowName
from scenarios.format.step import Check
from scenarios.format.steps.evidence import PERSONAL_ROWS, Rows, range_mistakes


class HoldWindow(Check, called="hold-window"):
    """A window lies inside one admission hold. If not, the run is inconclusive (setup)."""

    window: Annotated[WindowName | None, "The window; every window if left out."] = None


class SaveIdentity(Check, called="save-identity"):
    """SAVE ranges are byte-identical across a window, or between moments."""

    window: Annotated[WindowName | None, "Compare its start with its end."] = None
    rows: Rows = PERSONAL_ROWS
    between: Annotated[Sequence[MomentName], "Compare these moments instead."] = ()
    seats: Annotated[Seats | None, "Whose SAVE; every seat's if left out."] = None

    def mistakes(self) -> Iterator[tuple[str, str]]:
        return range_mistakes("rows", self.rows)
