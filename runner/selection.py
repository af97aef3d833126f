"""Find and load the scenario files that a command line names."""

from collections.abc import Iterator
from pathlib import Path

from scenarios.declaration import parts
from scenarios.documents import YAML_SUFFIXES
from scenarios.format.loading import BUNDLED, ScenarioFile, load_scenario
from scenarios.format.problems import InvalidScenario
from scenarios.format.steps.combat import FightClip
from scenarios.format.steps.evidence import GAME_CLIP_LIMIT, Clip
from scenarios.suggestion import closest

CHECKOUT_SCENARIOS = "tools/scenario/scenarios"
SUFFIXES = (".json", *YAML_SUFFIXES)


def find_scenario(name: str, checkout: Path | None) -> Path:
    """A bare name that is not here is looked up in the checkout, then among the bundled files."""
    path = Path(name)
    if path.exists():
        return path
    folders = [*([checkout / CHECKOUT_SCENARIOS] if checkout else []), BUNDLED]
    if path.name != name:
        raise InvalidScenario([f"{name}: there is no such file"])
    for folder in folders:
        for suffix in ("", *SUFFIXES):
            if (folder / f"{name}{suffix}").is_file():
                return folder / f"{name}{suffix}"
    known = [file.name for folder in (Path(), *folders) for file in folder.glob("*.json")]
    hint = f"did you mean {meant}?" if (meant := closest(name, known)) else "see `scenarios list`"
    raise InvalidScenario(
        [f"{name}: there is no such file, here or among the bundled ones; {hint}"]
    )


def load_for_rig(path: Path, checkout: Path | None, *, game_films: bool) -> ScenarioFile:
    file = load_scenario(path, checkout)
    if game_films and (too_long := list(_clips_too_long(file))):
        raise InvalidScenario(too_long)
    return file


def _clips_too_long(file: ScenarioFile) -> Iterator[str]:
    for number, step in enumerate(file.scenario.all_steps):
        for _, order, _ in parts(step):
            if isinstance(order, Clip | FightClip) and order.seconds > GAME_CLIP_LIMIT:
                yield (
                    f"{file.path}: step {number} ({step.do}), field seconds: the game films "
                    f"{GAME_CLIP_LIMIT} s at most; `clips: screen` in rig.yaml has no such limit"
                )
