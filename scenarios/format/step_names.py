"""Find the step that `--until` names."""

from scenarios.format.scenario import Scenario
from scenarios.suggestion import suggest


def step_named(scenario: Scenario, name: str) -> int:
    """A step's number, or the name of a checkpoint, moment or window. Raises ValueError."""
    steps = scenario.steps
    if name.isascii() and name.isdigit():
        if int(name) >= len(steps):
            raise ValueError(f"there is no step {name}; they count from 0 to {len(steps) - 1}")
        return int(name)
    names = {n: own for n, s in enumerate(steps) if (own := s.opens_segment or s.observes_moment)}
    found = [number for number, each in names.items() if each == name]
    if len(found) > 1:
        raise ValueError(f"steps {found} are all named {name!r}; give the number of one")
    if not found:
        hint = suggest(name, names.values()) if names else "give a step's number"
        raise ValueError(f"no checkpoint, moment or window is named {name!r}; {hint}")
    return found[0]
