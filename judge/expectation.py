"""Whether a run ended as its scenario's `expect` says, and for the reason that it means."""

from collections.abc import Sequence

from judge.evidence.model import Evidence
from judge.finding import Cause, Finding, failed
from judge.status import Status
from scenarios.format.scenario import Scenario

type Problems = Sequence[tuple[int | None, Finding]]  # each with its step; the gravest is first


def expected_status(evidence: Evidence) -> Status:
    scenario = evidence.scenario or evidence.applied
    return Status(scenario.expect if scenario else Status.PASS)


def compare_with_expected(evidence: Evidence, problems: Problems) -> tuple[bool, list[Finding]]:
    """Whether the run ended as expected, and any findings that say why it did not."""
    scenario, expected = evidence.scenario or evidence.applied, expected_status(evidence)
    if not scenario or expected is Status.PASS:
        return not problems, []
    if not problems:
        return False, [failed(f"the scenario expects {expected}, but every step held")]
    chief = problems[0][1]
    if chief.status is not expected or chief.protected_file_changed or evidence.cut_short:
        return False, []
    failed_steps = {step for step, finding in problems if finding.status is Status.FAIL}
    if expected is Status.FAIL:
        return _failed_where_it_should(scenario, failed_steps)
    if expected is Status.INCONCLUSIVE:
        # Ctrl-C or `--until` makes any run inconclusive, so that does not count.
        return all(trouble.finding.cause is not Cause.HARNESS for trouble in evidence.troubles), []
    forcing = {
        number for number, one in scenario.provocations.items() if one.what == expected.value
    }
    died_too_soon = bool(forcing) and forcing.isdisjoint(evidence.steps)
    return not failed_steps and not died_too_soon, []


def _failed_where_it_should(
    scenario: Scenario, failed_steps: set[int | None]
) -> tuple[bool, list[Finding]]:
    """Whether the last judging step failed, and nothing else did."""
    judging = [n for n, step in enumerate(scenario.steps) if step.judges and not step.setup]
    if not judging:
        return False, [failed("the scenario expects fail, but has no assert or check to fail")]
    if failed_steps == {judging[-1]}:
        return True, []
    return False, [failed(f"the scenario expects only its last test, step {judging[-1]}, to fail")]
