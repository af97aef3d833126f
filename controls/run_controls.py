"""Try every control that applies to a recorded run, or to a scenario file."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory

from controls.asserts import try_asserts
from controls.evidence_controls import checks_to_try, try_on_check
from controls.harmless_changes import try_harmless
from controls.results import Refused, Results
from judge.checks import apply_check
from judge.evidence.loading import load_run
from judge.evidence.model import Evidence
from judge.selection import choose_checks
from judge.status import Status
from judge.verdict import judge_run
from scenarios.format.problems import InvalidScenario
from scenarios.format.step import CHECKS, Check, own_check_names


def try_run(run: str | PathLike[str], checks: Sequence[str] = ()) -> Results:
    """A run folder or a zip of one. `checks` names more checks to make and to try."""
    return _try_evidence(load_run(Path(run)), checks)


def try_scenario(
    name: str | PathLike[str], checks: Sequence[str] = (), *, video: bool = True, jobs: int = 1
) -> Results:
    """Plays it on the simulated rig: once clean, then once for each fault that applies."""
    from controls.fault_controls import try_faults
    from runner.rig.config import find_checkout
    from runner.selection import find_scenario, load_for_rig
    from runner.suite.single import simulate

    checkout = find_checkout(Path.cwd())
    try:
        path = find_scenario(str(name), checkout)
    except InvalidScenario as missing:
        raise FileNotFoundError(str(missing)) from None
    file = load_for_rig(path, checkout, game_films=video)
    with TemporaryDirectory(prefix="controls-") as out:
        clean = simulate(file, Path(out), video=video, reports=False)[1].evidence
        results = _try_evidence(clean, checks)
        try_faults(file, clean, Path(out), jobs, results)
    return results


def _passing_checks(evidence: Evidence) -> list[Check]:
    """The user's own checks that pass on it. With no check steps, the built-in ones too."""
    has_check_steps = evidence.scenario and evidence.scenario.steps_of(Check)
    names = own_check_names() if has_check_steps else CHECKS
    every = choose_checks(evidence, [n for n in names if not CHECKS[n].required_keys()]).asked
    return [check for check in every if apply_check(check, evidence).status is Status.PASS]


def _try_evidence(evidence: Evidence, names: Sequence[str]) -> Results:
    asked = choose_checks(evidence, names).asked
    verdict = judge_run(evidence, names)
    if verdict.problems:
        raise Refused(f"the run did not pass ({verdict.status}): {verdict.problems[0]}")
    results = Results(evidence.header.scenario, evidence.header.rig)
    for to_try in checks_to_try(verdict, asked or _passing_checks(verdict.evidence)):
        try_on_check(to_try, results)
    if evidence.scenario:
        try_asserts(evidence, evidence.scenario, results)
    try_harmless(verdict, names, results)
    return results
