"""Play a scenario from a test."""

import json
from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from scenarios.suggestion import suggest

type GivenScenario = str | PathLike[str] | Mapping[str, Any] | Sequence[Mapping[str, Any]]


def play_simulated(
    scenario: GivenScenario,
    out: str | PathLike[str],
    *,
    fault: str | None = None,
    seed: int = 1,
    video: bool = False,
) -> Path:
    """Play a file, a name, a document or a list of steps. Gives the run's folder, inside `out`."""
    # Slow to import, and most tests play nothing.
    from runner.rig.config import find_checkout
    from runner.rig.simulated.faults import FAULTS
    from runner.selection import find_scenario, load_for_rig
    from runner.suite.single import simulate

    if fault and fault not in FAULTS:
        raise ValueError(f"unknown fault {fault!r}; {suggest(fault, FAULTS)}")
    checkout = find_checkout(Path.cwd())
    if isinstance(scenario, str | PathLike):
        path = find_scenario(str(scenario), checkout)
    else:
        document = scenario if isinstance(scenario, Mapping) else {"steps": scenario}
        path = Path(out, "scenario.json")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(document), encoding="utf-8")
    file = load_for_rig(path, checkout, game_films=video)
    return simulate(file, Path(out), seed=seed, fault=fault, video=video)[0]
