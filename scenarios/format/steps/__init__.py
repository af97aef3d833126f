"""The steps, a file per family. Importing this package enlists them all."""

from scenarios.format.steps import (
    combat,
    control,
    downing,
    evidence,
    games,
    ledgers,
    movement,
    piloting,
    recovery,
    sync,
)

FAMILIES = (games, control, movement, combat, evidence, sync, downing, ledgers, piloting, recovery)

# Steps of the existing format that are refused by name.
UNSUPPORTED_STEPS = (
    "align_courtyard_exit",
    "approach_goa_chest",
    "courtyard_diagnostic",
    "dismiss_goa_map_reward",
    "pilot_until",
    "progress_fault_resync",
    "reconnect_check",
    "reconnect_mark",
    "runtime_pause",
    "spawn_late_birth",
)
