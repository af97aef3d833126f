"""Work out what a scenario will ask of the rig."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from runner.rig.needs import Needs
from scenarios.format.loading import ScenarioFile
from scenarios.format.step import USUAL_FPS, Filming


def needs_of(file: ScenarioFile, out: Path, *, game_films: bool) -> Needs:
    steps = file.scenario.all_steps
    # A seat films one clip at a time, so its longest is the most that it stages.
    longest: defaultdict[int, float] = defaultdict(float)
    for clip in _clips_of(file):
        longest[clip.seat] = max(longest[clip.seat], clip.seconds * clip.fps / USUAL_FPS)
    return Needs(
        programs=frozenset(name for step in steps for name in step.programs_needed()),
        relay_ports=tuple(port for step in steps for port in step.ports_needed()),
        clip_seconds_at_once=sum(longest.values()) if game_films else 0,
        out=out,
    )


def _clips_of(file: ScenarioFile) -> Iterator[Filming]:
    for step in file.scenario.all_steps:
        yield from step.clips_filmed()
        if step.plays_route:
            legs = file.routes[step.plays_route].steps
            yield from (Filming(step.instance, leg.clip) for leg in legs if leg.clip)
