"""Require a scenario's own asserts to notice the catalogue's controls on the same subject."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from controls.catalogue import CONTROLS
from controls.results import Kind, Trial
from judge.evaluation import Evaluation
from judge.evidence.model import Evidence
from judge.finding import Concluded
from judge.replay import Replay
from scenarios.format.scenario import Scenario
from scenarios.format.steps.control import Assert


def try_catalogue(
    asserts: Sequence[Evaluation], evidence: Evidence, scenario: Scenario
) -> Iterator[Trial]:
    texts = {one: " ".join(link.source for link in one.chain) for one in asserts}
    for control in (control for control in CONTROLS if control.asserts):
        about = {one.step: one for one in asserts if re.search(control.asserts, texts[one])}
        if not about or not (spoiled := control.spoiled(evidence, control.checks[0]())):
            continue
        reached = [
            after
            for after in _evaluated_again(about, spoiled, scenario)
            if _saw_the_change(about[after.step], after, evidence, spoiled)
        ]
        if reached:
            one = min(reached, key=lambda after: bool(after.value))
            outcome = not one.value, "false", str(bool(one.value)).lower()
            yield Trial(Kind.EVIDENCE, control.name, Assert.called, *outcome, step=one.step)


def _evaluated_again(
    asserts: dict[int, Evaluation], spoiled: Evidence, scenario: Scenario
) -> Iterator[Evaluation]:
    """Evaluate the asserts on the spoiled evidence, up to the first that is false."""
    replay = Replay(scenario)
    saves = {link.step for one in asserts.values() for link in one.chain}
    for index, step in enumerate(scenario.all_steps[: max(asserts) + 1]):
        if index in asserts:
            with suppress(Concluded):
                after = replay.expressions.evaluate(asserts[index].source, spoiled, index, "expr")
                yield after
                if not after.value:
                    return
        elif index in saves or (any(step.stored_names()) and not step.main_expression):
            replay.judge(spoiled, index)


def _saw_the_change(
    before: Evaluation, after: Evaluation, evidence: Evidence, spoiled: Evidence
) -> bool:
    return spoiled.logs is not evidence.logs or any(
        old.saved != new.saved or spoiled.steps[old.step] is not evidence.steps[old.step]
        for old, new in zip(before.chain, after.chain, strict=False)
    )
