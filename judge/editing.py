"""Lay an edited scenario over a recorded run.

Steps that act cannot be changed after the fact, so they must match. Between two of them, the
steps that derive may be changed, added and removed, and they share what was read there.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from judge.evidence.model import Evidence
from judge.evidence.records import StepRecord
from judge.finding import inconclusive
from scenarios.format.scenario import Scenario
from scenarios.format.step import Step

JUDGED_AFTERWARDS = ("note", "message", "setup", "compare")
RIG_SETTINGS = ("protect", "player_defaults", "revive_policy")

Stretch = tuple[list[int], int | None]  # steps that derive, and the acting step after them


def with_scenario(evidence: Evidence, edited: Scenario) -> Evidence:
    played = evidence.scenario
    if played is None:
        reason = "the run has no journal, so no step of the edited scenario can be judged"
        return replace(evidence, scenario=edited, cut_short=evidence.cut_short or reason)
    changed = [name for name in RIG_SETTINGS if getattr(played, name) != getattr(edited, name)]
    if changed:
        reason = f"the run was played with another {changed[0]} setting"
        return replace(evidence, scenario=edited, steps={}, cut_short=reason)
    old, new = played.all_steps, edited.all_steps
    if part := evidence.header.partial:
        kept = part.first if part.stop is None else part.stop
        if [step.do for step in old[:kept]] != [step.do for step in new[:kept]]:
            reason = f"the run is partial, so no step can be added or removed before step {kept}"
            return replace(evidence, scenario=edited, steps={}, cut_short=reason)
    records: dict[int, StepRecord] = {}
    cut_short = evidence.cut_short
    for (old_derived, old_act), (new_derived, new_act) in zip(
        _stretches(old), _stretches(new), strict=False
    ):
        recorded = [(old[i], evidence.steps[i]) for i in old_derived if i in evidence.steps]
        for place, index in enumerate(new_derived):
            if record := _borrow(new[index], place, recorded, records.get(index - 1)):
                records[index] = record
        if _action(old, old_act) != _action(new, new_act):
            cut_short = _mismatch(old, old_act, new, new_act)
            break
        if new_act is not None and old_act is not None and old_act in evidence.steps:
            records[new_act] = evidence.steps[old_act]
    return replace(evidence, scenario=edited, steps=records, cut_short=cut_short)


def _stretches(steps: Sequence[Step]) -> Iterator[Stretch]:
    derived: list[int] = []
    for index, step in enumerate(steps):
        if step.derives:
            derived.append(index)
        else:
            yield derived, index
            derived = []
    yield derived, None


def _action(steps: Sequence[Step], index: int | None) -> dict[str, Any] | None:
    if index is None:
        return None
    return {k: v for k, v in steps[index].as_written().items() if k not in JUDGED_AFTERWARDS}


def _mismatch(old: Sequence[Step], was: int | None, new: Sequence[Step], now: int | None) -> str:
    played = "nothing more" if was is None else f"step {was} ({old[was].do})"
    wanted = "nothing more" if now is None else f"step {now} ({new[now].do})"
    return (
        f"the edited scenario has {wanted} where the run played {played}, and they differ; "
        "only save, assert and check steps can change without a new run"
    )


def _borrow(
    step: Step, place: int, recorded: list[tuple[Step, StepRecord]], previous: StepRecord | None
) -> StepRecord | None:
    """A record for an edited step: its own if unchanged, or one made of its neighbours' reads."""
    same = [record for played, record in recorded if played == step]
    if same:
        return min(
            same, key=lambda record: record is not recorded[min(place, len(recorded) - 1)][1]
        )
    if recorded:
        nearest = recorded[min(place, len(recorded) - 1)][1]
    elif previous and previous.end and not previous.problem:
        nearest = StepRecord(previous.end, previous.end)
    else:
        return None
    if nearest.end is None:
        return replace(nearest, problem=inconclusive("the record ends during this step"))
    records = [*(record for _, record in recorded), nearest]
    reads = {k: v for record in records for made in record.reads.values() for k, v in made.items()}
    return StepRecord(nearest.start, nearest.end, {"expr": reads, "skipIf": reads})
