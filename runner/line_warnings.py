"""Before any game starts, name each search of a scenario that the build could never satisfy."""

import ast
from collections.abc import Iterator

from runner.rig.config import RigConfig
from runner.rig.live.dll_strings import log_formats
from runner.rig.simulated.modelled_lines import MODELLED_LINES
from scenarios.declaration import Role, parts
from scenarios.expressions.functions import LogCount, LogMatches
from scenarios.expressions.syntax import parse
from scenarios.format.loading import ScenarioFile
from scenarios.log_lines.build import Build


def build_under_test(
    config: RigConfig | None, declared: tuple[str, ...], *, is_simulated: bool
) -> Build:
    if is_simulated:
        return Build(MODELLED_LINES, declared, is_simulator=True)
    return Build(log_formats(config.tested_dll) if config else (), declared)


def line_warnings(file: ScenarioFile, build: Build) -> Iterator[str]:
    build = build._replace(declared=(*build.declared, *file.scenario.lines))
    for number, step in enumerate(file.scenario.all_steps):
        sources = (value for _, value, notes in parts(step) if Role.EXPRESSION in notes)
        searches = (search for source in sources for search in _written_searches(source))
        for line in dict.fromkeys(filter(None, (build.cannot_match(*each) for each in searches))):
            yield f"{file.path}: step {number} ({step.do}): {line.message}"


def _written_searches(source: str) -> Iterator[tuple[str, bool]]:
    """Each pattern, and whether it is a regex. One that is computed is left to the judge."""
    for node in ast.walk(parse(source)):
        match node:
            case ast.Call(ast.Name(LogCount.called | LogMatches.called as function), args, named):
                given = [*args[:1], *(each.value for each in named if each.arg == "pattern")]
                match given:
                    case [ast.Constant(str(pattern))]:
                        yield pattern, function == LogMatches.called
