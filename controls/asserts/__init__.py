"""Show that a scenario's own expressions can be false, or prove that they cannot."""

from controls.asserts.always_true import why_always_true
from controls.asserts.catalogue_controls import try_catalogue
from controls.asserts.kill_when import try_kill_when
from controls.asserts.making_it_false import changes_that_make_it_false
from controls.results import Kind, Results, Trial, UnprovenAssert
from judge.evaluation import Evaluation
from judge.evidence.model import Evidence
from judge.replay import Replay
from judge.status import Status
from scenarios.expressions.spelling import source_of
from scenarios.format.scenario import Scenario
from scenarios.format.step import Check
from scenarios.format.steps.control import Assert
from scenarios.format.steps.downing import OwnerDowns


def try_asserts(evidence: Evidence, scenario: Scenario, results: Results) -> None:
    replay, asserts = Replay(scenario), []
    for index, step in enumerate(scenario.all_steps):
        if index not in evidence.steps or isinstance(step, Check):
            continue
        has_run = replay.judge(evidence, index).finding.status is Status.PASS
        if has_run and isinstance(step, Assert):
            asserts.append(replay.expressions.evaluate(step.expr, evidence, index, "expr"))
            _try_assert(asserts[-1], evidence, results)
        elif isinstance(step, Assert):
            results.not_shown.append(UnprovenAssert(index, step.expr, "it was skipped in this run"))
        elif has_run and isinstance(step, OwnerDowns) and step.kill_when:
            sources = replay.expressions.sources(evidence, index, "killWhen")
            results.controls += try_kill_when(step.kill_when, sources, index)
    results.controls += try_catalogue(asserts, evidence, scenario)


def _try_assert(evaluation: Evaluation, evidence: Evidence, results: Results) -> None:
    step, source = evaluation.step, evaluation.source
    if why := why_always_true(evaluation):
        results.vacuous.append(UnprovenAssert(step, source, why))
    elif changes := changes_that_make_it_false(evaluation, evidence):
        name = ", and ".join(changes)
        trial = Trial(Kind.ASSERT, name, Assert.called, True, "false", "false", step=step)
        results.controls.append(trial)
    else:
        why = "no change that was tried turned it false"
        results.not_shown.append(UnprovenAssert(step, source, why))
    for call in evaluation.empty_calls:
        results.warnings.append(f"step {step}: `{source_of(call)}` went over nothing in this run")
