"""Load the Python files that rig.yaml or the command line names."""

from collections.abc import Collection, Iterator
from pathlib import Path

from judge.own_checks_file import RIG_FILE, load_own_checks
from judge.own_code import UnloadableCode
from runner.rig.interface import RigUnavailable


def unwaivable(rule_names: Collection[str]) -> Iterator[str]:
    """Why any of these cannot be waived. Few files waive, and the checks are slow to import."""
    if rule_names:
        from judge.checks.waivers import waiver_mistakes

        yield from waiver_mistakes(rule_names)


def load_own_files(
    steps: Path | None, checks: Path | None, waived: Collection[str]
) -> tuple[str, ...]:
    """Gives the names of the own steps. The rules that rig.yaml waives may be in `checks`."""
    try:
        load_own_checks(checks)
        for mistake in unwaivable(waived):
            raise RigUnavailable(f"{RIG_FILE}: waive: {mistake}")
        if steps is None:
            return ()
        from runner.own_steps import load_own_steps  # it imports every step

        return load_own_steps(steps)
    except UnloadableCode as error:
        raise RigUnavailable(str(error)) from None
