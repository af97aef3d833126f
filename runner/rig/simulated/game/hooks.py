"""Every point at which the game calls the mod. It knows the mod by nothing else."""

from typing import Protocol

from runner.rig.simulated.game.encounter import EncounterHooks
from runner.rig.simulated.game.player import PlayerHooks
from scenarios.game.objects import Body
from scenarios.game.places import Location


class GameHooks(EncounterHooks, PlayerHooks, Protocol):
    def has_runtime(self) -> bool: ...

    def tick(self) -> None:
        """Called on every tick, in loads and menus too."""

    def frame(self) -> None:
        """Called on every frame of play."""

    def holds_input(self) -> bool: ...

    def defers_unfreezing(self, group: int) -> bool: ...

    def intercepts_death(self) -> bool: ...

    def writing_system_file(self) -> None: ...

    def allows_exit(self, destination: Location, continuing: bool) -> bool: ...

    def leaving_room(self) -> None: ...

    def load_started(self) -> None: ...

    def building_room(self) -> None: ...

    def choose_body(self) -> tuple[Body, int]:
        """The player's body, and the slot at whose entry it stands."""

    def player_built(self, body: Body) -> None: ...

    def entered_room(self) -> None: ...
