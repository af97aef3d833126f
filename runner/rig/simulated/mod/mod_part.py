"""The base class of the mod's parts, and the objects that they all share."""

from typing import NamedTuple

from runner.rig.simulated.faults import Fault
from runner.rig.simulated.game.game import SimulatedGame
from runner.rig.simulated.mod.epoch import CurrentEpoch
from runner.rig.simulated.mod.session import ModSession
from runner.rig.simulated.mod.switches import Switches
from scenarios.game.places import Location


class ModContext(NamedTuple):
    game: SimulatedGame
    session: ModSession
    epoch: CurrentEpoch
    switches: Switches
    fault: Fault | None


class ModPart:
    tag: str  # what `say` puts in brackets

    def __init__(self, context: ModContext) -> None:
        self.game, self.session, self.epoch, self.switches, self.fault = context
        self.log = self.game.log

    def say(self, text: str, budget: int = 0, kind: str = "") -> None:
        """Log a line. Lines of one tag and kind share a budget; 0 is none."""
        if budget:
            self.log.within(budget, f"{self.tag} {kind}", f"[{self.tag}] {text}")
        else:
            self.log(f"[{self.tag}] {text}")


def location_fields(location: Location) -> str:
    """A whole location, as it follows `room=`, `target=` or `to=`."""
    _, _, door, map_program, btl, evt = location
    return f"{location.logged_room} door={door} map={map_program} btl={btl} evt={evt}"
