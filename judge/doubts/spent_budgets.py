"""A search of a log proves nothing once the game has stopped logging such lines."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from judge.evaluation import Evaluation
from judge.evidence.model import Evidence
from judge.finding import Finding, inconclusive
from judge.functions import Sources


def decided_by_a_spent_budget(evaluation: Evaluation, evidence: Evidence) -> Iterator[Finding]:
    def with_more_lines(link: Evaluation, sources: Sources) -> Any:
        # A later step imagines more of them, so that two counts differ.
        return replace(sources, imagined_lines=link.step + 1).evaluate(link.source)

    spent = [link.spent_budget for link in evaluation.chain if link.spent_budget]
    if spent and evaluation.is_reversed_if(with_more_lines, evidence):
        yield inconclusive(f"{spent[-1]}, so the log cannot decide this")
