"""What a run tested, how it was judged, and what it cannot show."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from judge.evidence.model import Evidence
from judge.finding import Concluded
from judge.verdict import Verdict
from scenarios.game.objects import DUAL_WIELD

SIMULATED = "This ran on the simulated rig. It proves nothing about the real game or mod."
KEYBLADES = "Which body holds each keyblade: the game lists keyblades without their owners."
HUD_AND_MUSIC = "Whether the HUD and the music come up: no log has them, and clips have no sound."
NOT_FILMED = "What the screens showed in motion: nothing was filmed."
ONLY_LOGS = "Anything beyond the logs: there is no journal of steps, times or memory reads."
PARTIAL = "That a standing rule holds: in a partial run, its checks can only object."

BUILD_LABELS = {"scenarioSha256": "scenario SHA-256", "inheritedEnv": "inherited switches"}


class Rejudged(NamedTuple):
    """What a judgement used that the run itself did not."""

    scenario: str | None = None
    checks: Sequence[str] = ()

    def __str__(self) -> str:
        parts = [f"the edited scenario {self.scenario}"] if self.scenario else []
        if self.checks:
            parts.append(f"the added check{'s' * (len(self.checks) > 1)} {', '.join(self.checks)}")
        return f"Not the run's own verdict: judged afterwards with {' and '.join(parts)}."


def not_shown(verdict: Verdict) -> list[str]:
    evidence = verdict.evidence
    limits = {
        SIMULATED: evidence.header.rig == "simulated",
        PARTIAL: evidence.header.partial is not None,
        ONLY_LOGS: evidence.scenario is None,
        KEYBLADES: _had_dual_wield(evidence),
        HUD_AND_MUSIC: True,
        NOT_FILMED: not evidence.header.video,
    }
    undecided = [f"The standing check {entry}" for entry in verdict.not_shown]
    return [*(limit for limit, applies in limits.items() if applies), *undecided]


def _had_dual_wield(evidence: Evidence) -> bool:
    signs = (f"cloneObject={DUAL_WIELD.object_id} ", DUAL_WIELD.name)
    for seat in evidence.seats:
        with suppress(Concluded):
            if any(map(evidence.log(seat.log).count, signs)):
                return True
    return False


def build_facts(build: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    """The header's build as labelled lines of text."""
    for name, value in build.items():
        if name == "files" and isinstance(value, Mapping):
            yield from build_facts(value)
        elif value not in (None, {}):
            yield BUILD_LABELS.get(name, name), _spelled(value)


def _spelled(value: Any) -> str:
    if not isinstance(value, Mapping):
        return str(value)
    if "sha256" in value:
        return f"{value.get('path')} (SHA-256 {value['sha256'] or 'unknown'})"
    return ", ".join(f"{key}={part}" for key, part in value.items())
