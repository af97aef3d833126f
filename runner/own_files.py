"""Load the Python files that rig.yaml or the command line names."""

from collections.abc import Iterable
from pathlib import Path

from judge.checks.waivers import waiver_mistakes
from judge.own_checks_file import RIG_FILE, load_own_checks
from judge.own_code import UnloadableCode
from runner.rig.interface import RigUnavailable


def load_own_files(
    steps: Path | None, checks: Path | None, waived: Iterable[str]
) -> tuple[str, ...]:
    """Gives the names of the own steps. The rules that rig.yaml waives may be in `checks`."""
    try:
        load_own_checks(checks)
        for mistake in waiver_mistakes(waived):
            raise RigUnavailable(f"{RIG_FILE}: waive: {mistake}")
        if steps is None:
            return ()
        from runner.own_steps import load_own_steps  # it imports every step

        return load_own_steps(steps)
    except UnloadableCode as error:
        raise RigUnavailable(str(error)) from None
