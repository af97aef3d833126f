"""Work out what a scenario will ask of the rig."""

from collections import defaultdict
from pathlib import Path

from runner.rig.needs import Needs
from scenarios.declaration import Role, parts
from scenarios.format.scenario import Scenario
from scenarios.format.steps.combat import FightClip
from scenarios.format.steps.downing import OwnerDowns
from scenarios.format.steps.evidence import Clip
from scenarios.format.steps.games import Relay, Runtime
from scenarios.format.steps.sync import TransitionCheck

USUAL_FPS = 30


def needs_of(scenario: Scenario, out: Path, *, game_films: bool) -> Needs:
    steps = scenario.all_steps
    programs = {step.do for step in steps if isinstance(step, Relay | Runtime)}
    # A seat films one clip at a time, so its longest is the most that it stages.
    longest: defaultdict[int, float] = defaultdict(float)
    for step in steps:
        for _, value, notes in parts(step):
            if isinstance(value, Clip | FightClip):
                seconds = value.seconds * value.fps / USUAL_FPS
                longest[value.instance] = max(longest[value.instance], seconds)
            elif isinstance(value, OwnerDowns):
                longest |= {seat: max(longest[seat], value.clip_seconds) for seat in (0, 1)}
            elif isinstance(value, TransitionCheck) or (
                Role.EXPRESSION in notes and "bridge(" in value
            ):
                programs.add("avatarctl")
    return Needs(
        programs=frozenset(programs),
        relay_ports=tuple(step.listening_port for step in steps if isinstance(step, Relay)),
        clip_seconds_at_once=sum(longest.values()) if game_films else 0,
        out=out,
    )
