"""Load a scenario file with its routes, or refuse it with every problem named."""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from scenarios.declaration import Declaration
from scenarios.documents import DocumentError, KeyPath, read_document
from scenarios.format.problems import STEP_LISTS, InvalidScenario, Problem, Problems
from scenarios.format.references import References
from scenarios.format.route import ROUTE_STEPS, Route, RouteStep, Stop
from scenarios.format.scenario import Scenario
from scenarios.format.shapes import build, check_shape, choose, readable_fields
from scenarios.format.step import CHECKS, STEPS, Check, ForeignCheck, ForeignStep, Step
from scenarios.format.steps import UNSUPPORTED_STEPS
from scenarios.format.steps.piloting import Pilot

BUNDLED = Path(__file__).parent.parent / "bundled"

# What a higher layer objects to in a scenario's top level or in a step, as (key, reason).
Objections = Callable[[Declaration], Iterable[tuple[str, str]]]


@dataclass(frozen=True)
class ScenarioFile:
    path: Path
    document: dict[str, Any]
    scenario: Scenario
    routes: Mapping[str, Route]
    warnings: tuple[str, ...]


def load_scenario(
    path: Path, checkout: Path | None = None, objections: Objections = lambda part: ()
) -> ScenarioFile:
    return scenario_file(read_or_refuse(path), path, checkout, objections)


def scenario_file(
    document: Any, path: Path, checkout: Path | None, objections: Objections
) -> ScenarioFile:
    """The document, as if it had been read from that path."""
    reader, problems = _ScenarioReader(document, (), objections), Problems()
    scenario = reader.read()
    problems.add(reader.problems, path, document)
    routes: dict[str, Route] = {}
    for name, at in reader.routes.items():
        folders = [*filter(None, [checkout]), *path.resolve().parents, BUNDLED]
        candidates = (folder / name.replace("\\", "/") for folder in folders)
        if found := next(filter(Path.is_file, candidates), None):
            routes[name] = _load_route(found, problems)
        else:
            tried = f"{checkout}, or " if checkout else ""
            reason = f"{name!r} is not under {tried}the scenario's folder or its parents"
            problems.add([Problem((*at, "route"), reason)], path, document)
    warnings = problems.warnings_or_refusal()
    scenario = replace(scenario, name=scenario.name or path.stem)
    return ScenarioFile(path, document, scenario, routes, warnings)


def read_or_refuse(path: Path) -> Any:
    try:
        return read_document(path)
    except DocumentError as error:
        raise InvalidScenario([Problem(error.at, error.reason).describe(path)]) from None


def parse_scenario(
    document: Any, source: object, foreign_steps: Collection[str] = (), bare_logs: int = 0
) -> tuple[Scenario, tuple[str, ...]]:
    """The scenario and its warnings. Routes are not looked for.

    `bare_logs` counts the seats that need no `boot`, because their logs are given.
    """
    reader = _ScenarioReader(document, foreign_steps, lambda part: (), bare_logs)
    problems = Problems()
    scenario = reader.read()
    problems.add(reader.problems, source, document)
    return scenario, problems.warnings_or_refusal()


def _top_level(kind: type[Declaration], document: Any, problems: list[Problem]) -> dict[str, Any]:
    """Its readable fields. The items of its lists of steps are left to be read one by one."""
    found = check_shape(kind, document, ())
    problems += [each for each in found if len(each.at) < 2 or each.at[0] not in STEP_LISTS]
    return readable_fields(kind, document, (), problems) if isinstance(document, dict) else {}


class _ScenarioReader:
    """Reads on past each problem. What it gives is whole only if it has found no error."""

    def __init__(
        self, document: Any, foreign: Collection[str], objections: Objections, bare_logs: int = 0
    ) -> None:
        self._foreign_steps, self._objections = foreign, objections
        self.problems: list[Problem] = []
        self.routes: dict[str, KeyPath] = {}  # each with the first step that plays it
        self._fields = _top_level(Scenario, document, self.problems)
        self._top = Scenario.from_json(self._fields | {"steps": [], "cleanup": []})
        has_unread_opt_ins = any(problem.at[:1] == ("testOnly",) for problem in self.problems)
        steps = self._fields.get("steps", [])
        only_judges = bool(steps) and all(map(_judges, steps))
        self._references = References(
            None if has_unread_opt_ins else self._top.test_only, bare_logs, only_judges
        )

    def _foreign_kind(self, written: dict[str, Any]) -> type[ForeignStep | ForeignCheck] | None:
        """A recorded run lists the user's steps by name, and the user's checks as `check NAME`."""
        do, name = str(written.get("do")), str(written.get("name"))
        if f"{do} {name}" in self._foreign_steps and name not in CHECKS:
            return ForeignCheck
        return ForeignStep if do in self._foreign_steps else None

    def read(self) -> Scenario:
        self.problems += [Problem((key,), why) for key, why in self._objections(self._top)]
        if "steps" not in self._fields:
            return self._top
        steps, cleanup = map(self._section, STEP_LISTS)
        for seat in self._top.protect:
            if not self._references.may_have_seat(seat):
                self.problems.append(Problem(("protect",), f"no step launches seat {seat}"))
        return replace(self._top, steps=steps, cleanup=cleanup)

    def _section(self, key: str) -> tuple[Step, ...]:
        written = enumerate(self._fields.get(key, []))
        return tuple(filter(None, (self._step(data, (key, index)) for index, data in written)))

    def _step(self, data: Any, at: KeyPath) -> Step | None:
        written = data if isinstance(data, dict) else {}
        found: list[Problem] = []
        kind: type[Step] | None = None
        step: Step | None = None
        if foreign := self._foreign_kind(written):
            skip_if, setup = written.get("skipIf"), written.get("setup") is True
            step = foreign(written, skip_if=skip_if and str(skip_if), setup=setup)
        elif kind := _kind_of(data, at, found):
            selectors = ("do", "name") if issubclass(kind, Check) else ("do",)
            step = build(kind, data, at, found, *selectors)
        if step:
            found += self._references.follow(step, written, at)
            found += [Problem((*at, key), why) for key, why in self._objections(step)]
            route = step.plays_route
        else:
            readable = readable_fields(kind, written, at, found) if kind else written
            found += self._references.follow_unread(kind, readable, at)
            route = readable.get("route") if kind and issubclass(kind, Pilot) else None
        if route is not None:
            self.routes.setdefault(route, at)
        self.problems += found
        return step


def _judges(data: Any) -> bool:
    kind = _kind_of(data, (), [])
    return kind is not None and kind.judges


def _kind_of(data: Any, at: KeyPath, problems: list[Problem]) -> type[Step] | None:
    match data:
        case {"do": str(name)} if name in UNSUPPORTED_STEPS and name not in STEPS:
            problems.append(Problem.unsupported((*at, "do"), repr(name)))
            return None
        case {"do": "check"}:
            return choose(CHECKS, "name", "check", data, at, problems)
    return choose({**STEPS, "check": Check}, "do", "step", data, at, problems)


def _load_route(path: Path, problems: Problems) -> Route:
    """As much of it as can be read."""
    try:
        document = read_document(path)
    except DocumentError as error:
        problems.add([Problem(error.at, error.reason)], path)
        return Route(())
    found: list[Problem] = []
    fields = _top_level(Route, document, found)
    has_unread_keys = any(problem.at[:1] == ("keys",) for problem in found)
    written = enumerate(fields.get("steps", []))
    steps = tuple(_route_step(data, ("steps", index), found) for index, data in written)
    route = replace(Route.from_json(fields | {"steps": []}), steps=steps)
    if not has_unread_keys:
        found += [Problem((key,), reason) for key, reason in route.mistakes()]
    problems.add(found, path, document)
    return route


def _route_step(data: Any, at: KeyPath, problems: list[Problem]) -> RouteStep:
    """A `stop` holds the place of one that cannot be read."""
    kind = choose(ROUTE_STEPS, "do", "route step", data, at, problems)
    return (kind and build(kind, data, at, problems, "do")) or Stop()
