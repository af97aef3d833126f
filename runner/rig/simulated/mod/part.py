"""What every part of the mod has at hand."""

from typing import TYPE_CHECKING

from scenarios.game.places import Location

if TYPE_CHECKING:
    from runner.rig.simulated.mod.mod import Mod


class Part:
    def __init__(self, mod: "Mod") -> None:
        self.mod, self.game, self.log = mod, mod.game, mod.game.log
        self.session, self.switches = mod.session, mod.switches
        self.fault = mod.game.world.fault


def spell(location: Location) -> str:
    """A whole location, as it follows `room=`, `target=` or `to=`."""
    _, _, door, map_program, btl, evt = location
    return f"{location.logged_room} door={door} map={map_program} btl={btl} evt={evt}"
