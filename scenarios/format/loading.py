"""Load a scenario file with its routes, or refuse it with every problem named."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from scenarios.documents import DocumentError, KeyPath, read_document
from scenarios.format.problems import InvalidScenario, Problem
from scenarios.format.references import References
from scenarios.format.route import ROUTE_STEPS, Route
from scenarios.format.scenario import Scenario
from scenarios.format.shapes import build, check_shape, choose
from scenarios.format.step import CHECKS, STEPS, Check, ForeignStep, Step
from scenarios.format.steps import UNSUPPORTED_STEPS

BUNDLED = Path(__file__).parent.parent / "bundled"


@dataclass(frozen=True)
class ScenarioFile:
    path: Path
    document: dict[str, Any]
    scenario: Scenario
    routes: Mapping[str, Route]
    warnings: tuple[str, ...]


def load_scenario(path: Path, checkout: Path | None = None) -> ScenarioFile:
    document = read_or_refuse(path)
    scenario, warnings = parse_scenario(document, path)
    routes: dict[str, Route] = {}
    for at, step in _placed_steps(scenario):
        if (name := step.plays_route) is not None and name not in routes:
            folders = [*filter(None, [checkout]), *path.resolve().parents, BUNDLED]
            candidates = (folder / name.replace("\\", "/") for folder in folders)
            found = next(filter(Path.is_file, candidates), None)
            if found is None:
                tried = f"{checkout}, or " if checkout else ""
                reason = f"{name!r} is not under {tried}the scenario's folder or its parents"
                raise InvalidScenario([Problem((*at, "route"), reason).describe(path, document)])
            routes[name], route_warnings = _load_route(found)
            warnings += route_warnings
    scenario = replace(scenario, name=scenario.name or path.stem)
    return ScenarioFile(path, document, scenario, routes, warnings)


def read_or_refuse(path: Path) -> Any:
    try:
        return read_document(path)
    except DocumentError as error:
        raise InvalidScenario([Problem(error.at, error.reason).describe(path)]) from None


def parse_scenario(
    document: Any, source: object, foreign_steps: Collection[str] = ()
) -> tuple[Scenario, tuple[str, ...]]:
    """The scenario and its warnings. Routes are not looked for."""
    problems = check_shape(Scenario, document, ())
    _refuse_on_error(problems, source, document)
    top = Scenario.from_json(document | {"steps": [], "cleanup": []})
    sections = {
        section: [
            _parse_step(data, (section, index), problems, foreign_steps)
            for index, data in enumerate(document.get(section, []))
        ]
        for section in ("steps", "cleanup")
    }
    # A step that could not be read would make every later reference to it look wrong.
    warnings = _refuse_on_error(problems, source, document)
    steps, cleanup = (tuple(filter(None, section)) for section in sections.values())
    scenario = replace(top, steps=steps, cleanup=cleanup)
    warnings += _refuse_on_error(list(_reference_problems(scenario, document)), source, document)
    return scenario, warnings


def _placed_steps(scenario: Scenario) -> Iterator[tuple[tuple[str, int], Step]]:
    yield from ((("steps", index), step) for index, step in enumerate(scenario.steps))
    yield from ((("cleanup", index), step) for index, step in enumerate(scenario.cleanup))


def _reference_problems(scenario: Scenario, document: dict[str, Any]) -> Iterator[Problem]:
    references = References(scenario.test_only)
    for (section, index), step in _placed_steps(scenario):
        yield from references.follow(step, document[section][index], (section, index))
    for seat in scenario.protect:
        if not 0 <= seat < references.seats:
            yield Problem(("protect",), f"no step launches seat {seat}")


def _parse_step(
    data: dict[str, Any], at: KeyPath, problems: list[Problem], foreign_steps: Collection[str]
) -> Step | None:
    name = str(data.get("do"))
    if name in foreign_steps:
        skip_if, setup = data.get("skipIf"), data.get("setup") is True
        return ForeignStep(data, skip_if=skip_if and str(skip_if), setup=setup)
    if name in UNSUPPORTED_STEPS and name not in STEPS:
        reason = f"{name!r} is not supported; add it as your own step (`steps` in rig.yaml)"
        problems.append(Problem((*at, "do"), reason))
        return None
    kinds: dict[str, type[Step]] = {**STEPS, "check": Check}
    kind = choose(kinds, "do", "step", data, at, problems)
    if kind is Check:
        check = choose(CHECKS, "name", "check", data, at, problems)
        return build(check, data, at, problems, "do", "name") if check else None
    return build(kind, data, at, problems, "do") if kind else None


def _load_route(path: Path) -> tuple[Route, tuple[str, ...]]:
    document = read_or_refuse(path)
    problems = check_shape(Route, document, ())
    _refuse_on_error(problems, path, document)
    steps = []
    for index, data in enumerate(document["steps"]):
        if kind := choose(ROUTE_STEPS, "do", "route step", data, ("steps", index), problems):
            steps.append(build(kind, data, ("steps", index), problems, "do"))
    route = replace(Route.from_json(document), steps=tuple(steps))
    if None not in steps:
        problems += [Problem((key,), reason) for key, reason in route.mistakes()]
    return route, _refuse_on_error(problems, path, document)


def _refuse_on_error(problems: list[Problem], source: object, document: Any) -> tuple[str, ...]:
    """Raises if any problem is an error, and otherwise gives the warnings."""
    if errors := [problem for problem in problems if not problem.is_warning]:
        raise InvalidScenario([problem.describe(source, document) for problem in errors])
    return tuple(problem.describe(source, document) for problem in problems)
