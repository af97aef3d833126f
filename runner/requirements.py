"""Work out what a scenario will ask of the rig."""

from collections import defaultdict
from pathlib import Path

from runner.rig.needs import Needs
from scenarios.format.scenario import Scenario
from scenarios.format.step import USUAL_FPS


def needs_of(scenario: Scenario, out: Path, *, game_films: bool) -> Needs:
    steps = scenario.all_steps
    # A seat films one clip at a time, so its longest is the most that it stages.
    longest: defaultdict[int, float] = defaultdict(float)
    for clip in (clip for step in steps for clip in step.clips_filmed()):
        longest[clip.seat] = max(longest[clip.seat], clip.seconds * clip.fps / USUAL_FPS)
    return Needs(
        programs=frozenset(name for step in steps for name in step.programs_needed()),
        relay_ports=tuple(port for step in steps for port in step.ports_needed()),
        clip_seconds_at_once=sum(longest.values()) if game_films else 0,
        out=out,
    )
