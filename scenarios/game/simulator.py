"""What the simulator says of its own limits, so that the judge does not blame the mod for them."""

from scenarios.game.objects import AXEL, BODIES, DUSK, HALL_SECOND_WAVE_ID, SHADOW, SOLDIER

# Starts a line in a simulated game's log. What it names is missing until that game's next load.
NOT_MODELLED = "SIMULATOR: not modelled: "

_ENEMIES = (DUSK, SOLDIER, SHADOW, AXEL)
MODELLED_ENEMIES = {enemy.name for enemy in _ENEMIES}
MODELLED_OBJECT_IDS = {HALL_SECOND_WAVE_ID, *(known.object_id for known in (*_ENEMIES, *BODIES))}
