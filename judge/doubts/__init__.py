"""Reasons why the value of an expression cannot decide a step.

Most are settled the same way: the expression and its `save` steps are evaluated again as if the
doubtful thing were otherwise. Only if that reverses the answer is the step inconclusive.
"""

from collections.abc import Iterator

from judge.doubts.aided_hp import hp_kept_by_an_aid
from judge.doubts.earlier_lines import lacks_left_out_lines
from judge.doubts.empty_all import rests_on_an_empty_all
from judge.doubts.mistakes import (
    decided_by_a_slip,
    is_true_whatever_it_reads,
    reads_nothing,
    reads_the_wrong_seat,
)
from judge.doubts.spent_budgets import decided_by_a_spent_budget
from judge.doubts.unknown_lines import decided_by_an_unknown_line
from judge.evaluation import Evaluation
from judge.evidence.model import Evidence
from judge.finding import Finding
from scenarios.format.steps.control import Assert, WaitUntil


def doubts_about_a_condition(evaluation: Evaluation, evidence: Evidence) -> Iterator[Finding]:
    yield from decided_by_a_spent_budget(evaluation, evidence)
    yield from decided_by_a_slip(evaluation, evidence)


def doubts_about_an_assert(
    step: Assert | WaitUntil, evaluation: Evaluation, evidence: Evidence
) -> Iterator[Finding]:
    yield from reads_the_wrong_seat(evaluation, evidence)
    yield from decided_by_an_unknown_line(evaluation, evidence)
    yield from doubts_about_a_condition(evaluation, evidence)
    yield from lacks_left_out_lines(evaluation, evidence)
    yield from reads_nothing(evaluation)
    yield from is_true_whatever_it_reads(evaluation)
    if not step.may_be_empty:
        yield from rests_on_an_empty_all(evaluation, evidence)
    yield from hp_kept_by_an_aid(evaluation, evidence)
