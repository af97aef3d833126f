"""What every part of the mod has at hand."""

from typing import TYPE_CHECKING

from scenarios.game.places import Location

if TYPE_CHECKING:
    from runner.rig.simulated.mod.mod import Mod


class Part:
    tag: str  # what `say` puts in brackets

    def __init__(self, mod: Mod) -> None:
        self.mod, self.game, self.log = mod, mod.game, mod.game.log
        self.session, self.switches = mod.session, mod.switches
        self.fault = mod.game.world.fault

    def say(self, text: str, budget: int = 0, kind: str = "") -> None:
        """Log a line. Lines of one tag and kind share a budget; 0 is none."""
        if budget:
            self.log.within(budget, f"{self.tag} {kind}", f"[{self.tag}] {text}")
        else:
            self.log(f"[{self.tag}] {text}")


def spell(location: Location) -> str:
    """A whole location, as it follows `room=`, `target=` or `to=`."""
    _, _, door, map_program, btl, evt = location
    return f"{location.logged_room} door={door} map={map_program} btl={btl} evt={evt}"
