"""Sort a run's asserts: turned false, vacuous, or not shown either way."""

from controls.audit.history import History
from controls.audit.proofs import quoted, why_always_true
from controls.audit.search import Search
from controls.results import Doubt, Kind, Results, Trial
from scenarios.expressions.functions import LogCount, LogMatches, RuntimeLog
from scenarios.format.steps.control import Assert
from scenarios.format.steps.evidence import CoopVerdict


def audit(history: History, results: Results) -> None:
    for index, step in history.asserts.items():
        if index not in history.traces:
            results.not_shown.append(Doubt(index, step.expr, "it was skipped in this run"))
        elif why := _why_vacuous(history, index):
            results.vacuous.append(Doubt(index, step.expr, why))
        else:
            _try_to_break(history, index, results)


def _reads_events(history: History, index: int) -> bool:
    """No lines, or no changed bytes, is a finding. No actors means that nothing was looked at."""
    if index in history.traces:
        calls = history.traces[index].calls
        return any(isinstance(call, LogCount | LogMatches | RuntimeLog) for call in calls)
    is_derived = history.evidence.steps[index].observed is not None
    return is_derived or isinstance(history.steps[index], CoopVerdict)


def _why_vacuous(history: History, index: int) -> str | None:
    of_events = any(_reads_events(history, step) for step in history.chain(index))
    return why_always_true(history, index, empty_all_is_proof=not of_events)


def _try_to_break(history: History, index: int, results: Results) -> None:
    if changes := Search(history, index).changes_that_break_it():
        name = ", and ".join(changes)
        trial = Trial(Kind.ASSERT, name, Assert.called, True, "false", "false", step=index)
        results.controls.append(trial)
    else:
        why = "no change that was tried turned it false"
        results.not_shown.append(Doubt(index, history.asserts[index].expr, why))
    for node in history.traces[index].empty_calls("all", "any"):
        results.warnings.append(f"step {index}: {quoted(node)} went over nothing in this run")
