"""Find and load the scenario files that a command line names."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from judge.wildcards import is_pattern, matches
from runner.own_files import unwaivable
from runner.rig.config import RIG_FILE
from scenarios.declaration import Declaration, parts
from scenarios.documents import YAML_SUFFIXES, DocumentError, read_document
from scenarios.format.loading import BUNDLED, Objections, ScenarioFile, load_scenario
from scenarios.format.problems import InvalidScenario
from scenarios.format.route import ROUTE_STEPS
from scenarios.format.scenario import Scenario
from scenarios.format.steps.combat import FightClip
from scenarios.format.steps.evidence import GAME_CLIP_LIMIT, Clip
from scenarios.suggestion import closest

CHECKOUT_SCENARIOS = "tools/scenario/scenarios"
SUFFIXES = (".json", *YAML_SUFFIXES)
OWN_FILES = {RIG_FILE: "a rig's settings", "last_suite.json": "a suite's summary"}


@dataclass
class Selection:
    files: list[ScenarioFile] = field(default_factory=list)
    refused: dict[str, str] = field(default_factory=dict)  # why, by name
    missing_parts: dict[str, frozenset[str]] = field(default_factory=dict)  # of each refused one
    remarks: list[str] = field(default_factory=list)

    def refuse(self, name: str, error: InvalidScenario) -> None:
        self.refused[name], self.missing_parts[name] = str(error), error.missing_parts


def select(names: Sequence[str], checkout: Path | None, *, game_films: bool) -> Selection:
    selection, seen = Selection(), set()
    for name in names:
        try:
            paths = _paths_of(name, checkout, selection.remarks)
        except InvalidScenario as error:
            selection.refuse(name, error)
            continue
        for path in paths:
            if path.resolve() in seen:
                selection.remarks.append(f"{path} is named twice, and is taken once")
                continue
            seen.add(path.resolve())
            try:
                selection.files.append(load_for_rig(path, checkout, game_films=game_films))
            except InvalidScenario as error:
                selection.refuse(name if paths == [Path(name)] else str(path), error)
    return selection


def files_here(name: str) -> list[Path]:
    """What a file, folder or pattern names without any look-up."""
    if is_pattern(name):
        return _documents(matches(name))
    if Path(name).is_dir():
        return _documents(matches("*", Path(name)))
    return [Path(name)] if Path(name).exists() else []


def _documents(paths: Sequence[Path]) -> list[Path]:
    return [path for path in paths if path.suffix.lower() in SUFFIXES and not path.is_dir()]


def _libraries(checkout: Path | None) -> list[Path]:
    return [*([checkout / CHECKOUT_SCENARIOS] if checkout else []), BUNDLED]


def _paths_of(name: str, checkout: Path | None, remarks: list[str]) -> list[Path]:
    if not name.strip():
        raise InvalidScenario(["an empty argument names no file"])
    if not is_pattern(name) and not Path(name).is_dir():
        return [find_scenario(name, checkout)]
    found = files_here(name)
    if is_pattern(name) and Path(name).name == name:
        for folder in _libraries(checkout):
            found = found or _documents(matches(name, folder))
    others = {path: kind for path in found if (kind := _other_kind(path))}
    taken = [path for path in found if path not in others]
    remarks += [f"{name}: left out {path.name}, which is {kind}" for path, kind in others.items()]
    if not taken:
        hint = "" if is_pattern(name) else f'; for its subfolders, give "{Path(name, "**", "*")}"'
        raise InvalidScenario([f"{name}: there is no scenario file in it{hint}"])
    remarks.append(f"{name}: took {len(taken)}: {', '.join(path.name for path in taken)}")
    return taken


def _other_kind(path: Path) -> str | None:
    """What the file is, if it is plainly no scenario. A broken scenario is not passed over."""
    if path.name in OWN_FILES:
        return OWN_FILES[path.name]
    try:
        document = read_document(path)
    except DocumentError:
        return None
    match document:
        case {"steps": list(steps)}:
            verbs = {str(step.get("do")) for step in steps if isinstance(step, dict)}
            # A scenario with these steps would also have to launch a seat.
            return "a route" if verbs and verbs <= ROUTE_STEPS.keys() else None
        case {"$schema": str(schema)} if "json-schema.org" in schema:
            return "a schema"
    return None


def find_scenario(name: str, checkout: Path | None) -> Path:
    """A bare name that is not here is looked up in the checkout, then among the bundled files."""
    path = Path(name)
    if path.exists():
        return path
    folders = _libraries(checkout)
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
    return load_scenario(path, checkout, rig_objections(game_films=game_films))


def rig_objections(*, game_films: bool) -> Objections:
    def objections(part: Declaration) -> Iterator[tuple[str, str]]:
        if isinstance(part, Scenario):
            yield from (("waive", why) for why in unwaivable([w.rule for w in part.waive]))
        for _, order, _ in parts(part) if game_films else ():
            if isinstance(order, Clip | FightClip) and order.seconds > GAME_CLIP_LIMIT:
                instead = "`clips: screen` in rig.yaml has no such limit"
                yield "seconds", f"the game films {GAME_CLIP_LIMIT} s at most; {instead}"

    return objections
