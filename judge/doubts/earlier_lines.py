"""In a partial run, a condition may rest on lines from before the run began."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from judge.evaluation import Evaluation
from judge.evidence.model import Evidence
from judge.finding import Cause, Finding, inconclusive
from judge.functions import Sources

type Gaps = Mapping[str, Sequence[tuple[int, int]]]


def _is_reversed_by(gaps: Gaps, evaluation: Evaluation, evidence: Evidence) -> bool:
    def with_these_gaps(link: Evaluation, sources: Sources) -> Any:
        return replace(sources, left_out=gaps).evaluate(link.source)

    return evaluation.is_reversed_if(with_these_gaps, evidence)


def lacks_left_out_lines(evaluation: Evaluation, evidence: Evidence) -> Iterator[Finding]:
    """The mod may well log a thing only once, and have done so in an earlier try."""
    part = evidence.header.partial
    if part and not evaluation.value and _is_reversed_by({}, evaluation, evidence):
        yield inconclusive(
            "it holds only with lines from before this partial run, logged in an earlier try "
            "or between commands, and those do not count",
            Cause.SETUP,
        )


def warnings_of_earlier_lines(evaluation: Evaluation, evidence: Evidence) -> Iterator[str]:
    part = evidence.header.partial
    if part and part.lines_before and evaluation.value:
        earlier = {log: [(0, lines)] for log, lines in part.lines_before.items()}
        if _is_reversed_by(earlier, evaluation, evidence):
            yield "it is satisfied by lines from before this partial run"
