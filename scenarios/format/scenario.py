"""A scenario's top level."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Annotated, Any, Literal

from scenarios.declaration import Declaration, Limits, Seconds
from scenarios.format.step import Step
from scenarios.format.steps.games import Runtime
from scenarios.format.waiver import Provocation, Waiver
from scenarios.game.session import SLOTS
from scenarios.game.switches import PLAYER_DEFAULTS, REVIVE_POLICY

MAX_STEPS = 10_000


class Scenario(Declaration):
    """What to play on the rig, and what must hold."""

    steps: Annotated[Sequence[Step], Limits(1, MAX_STEPS), "The steps, in order."]
    name: Annotated[str, "Names the run folder; the file's name if left out."] = ""
    description: Annotated[Any, "A remark for readers."] = ""
    cleanup: Annotated[
        Sequence[Step], Limits(0, MAX_STEPS), "Steps that run last, even after a failure."
    ] = ()
    protect: Annotated[Sequence[int], "Seats to `protect` from the start."] = ()
    player_defaults: Annotated[bool, "Give games and runtimes the players' switches."] = False
    revive_policy: Annotated[str, "With `playerDefaults`: `beginner`, or else unset."] = "beginner"
    test_only: Annotated[Sequence[str], "Opt-ins that some steps need."] = ()
    expect: Annotated[
        Literal["pass", "fail", "crash", "hang", "inconclusive"],
        "The status that the run should end with.",
    ] = "pass"
    waive: Annotated[Sequence[Waiver], "Standing rules that this file breaks on purpose."] = ()
    lines: Annotated[
        Sequence[str], "Lines that the build can log, as `[tag] words`, though we cannot see it."
    ] = ()
    deadline_sec: Annotated[Seconds, Limits(1), "The limit on the whole run."] = 2400

    @cached_property
    def all_steps(self) -> tuple[Step, ...]:
        """Cleanup steps are numbered after the others."""
        return (*self.steps, *self.cleanup)

    def steps_of[Kind: Step](self, kind: type[Kind]) -> dict[int, Kind]:
        """The steps of one kind, by number."""
        return {n: step for n, step in enumerate(self.all_steps) if isinstance(step, kind)}

    @cached_property
    def numbers_by_name(self) -> Mapping[str, Sequence[int]]:
        """The steps that have each `name` or `as`, in order."""
        numbers: dict[str, list[int]] = {}
        for number, step in enumerate(self.all_steps):
            for name in {getattr(step, key, None) for key in ("name", "as_")}:
                if name is not None:
                    numbers.setdefault(name, []).append(number)
        return numbers

    @cached_property
    def provocations(self) -> Mapping[int, Provocation]:
        """The harm that its steps do on purpose, by step."""
        done = ((number, step.provokes()) for number, step in enumerate(self.all_steps))
        joins = {step.instance: n for n, step in reversed(self.steps_of(Runtime).items())}
        # A seat that has not joined yet cannot be put out of step.
        return {
            number: harm
            for number, harm in done
            if harm and not (harm.what == "desync" and number < joins.get(harm.seat, 0))
        }

    @cached_property
    def slots(self) -> Mapping[int, int]:
        """Each seat's slot in the session, by its runtime's role."""
        runtimes = self.steps_of(Runtime).values()
        return {step.instance: SLOTS[step.role] for step in runtimes if step.role in SLOTS}

    @cached_property
    def peers(self) -> Mapping[str, int]:
        """The seats, by their names at the relay."""
        return {step.peer_name: step.instance for step in self.steps_of(Runtime).values()}

    def player_env(self, overrides: Mapping[str, str | None]) -> dict[str, str]:
        """What `playerDefaults` gives to every game and runtime. An override of None unsets."""
        if not self.player_defaults:
            return {}
        policy = "beginner" if self.revive_policy == "beginner" else None
        switches = {**PLAYER_DEFAULTS, REVIVE_POLICY: policy, **overrides}
        return {name: value for name, value in switches.items() if value is not None}
