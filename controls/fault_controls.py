"""Play a scenario against each defect of the simulated mod that it should catch."""

from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path

from controls.applicable_faults import why_not_applicable
from controls.results import Kind, Results, Trial, Untried
from judge.evidence.model import Evidence
from judge.finding import Cause
from judge.own_checks_file import load_own_checks, loaded_checks_file
from judge.status import Status
from runner.rig.simulated.faults import Fault
from runner.suite.single import simulate
from scenarios.format.checks import ProtectedFiles
from scenarios.format.loading import ScenarioFile

NOTHING = "nothing"


def play_fault(file: ScenarioFile, out: Path, fault: Fault) -> Trial:
    _, verdict = simulate(file, out / fault, fault=fault.value, video=False, reports=False)
    if not verdict.problems:
        return Trial(Kind.FAULT, fault.value, NOTHING, False, Status.FAIL, verdict.status)
    finding, name, step, _ = verdict.problems[0]
    name = ProtectedFiles.called if verdict.changed_files else name or "the run"
    # A run that an error of the harness stopped shows nothing about the fault.
    causes = {problem.finding.cause for problem in verdict.problems}
    caught = finding.status is not Status.INCONCLUSIVE or Cause.HARNESS not in causes
    outcome = Status.FAIL, finding.status, finding.message
    return Trial(Kind.FAULT, fault.value, name, caught, *outcome, step, finding.rule)


def try_faults(file: ScenarioFile, clean: Evidence, out: Path, jobs: int, results: Results) -> None:
    reasons = {fault: why_not_applicable(fault, clean) for fault in Fault}
    results.not_applicable += [
        Untried(Kind.FAULT, f.value, "", why) for f, why in reasons.items() if why
    ]
    faults, play = [fault for fault in Fault if not reasons[fault]], partial(play_fault, file, out)
    if (jobs := min(jobs, len(faults))) <= 1:
        results.controls += map(play, faults)
        return
    load_checks = partial(load_own_checks, loaded_checks_file())
    with ProcessPoolExecutor(jobs, get_context("spawn"), load_checks) as pool:
        results.controls += pool.map(play, faults)
