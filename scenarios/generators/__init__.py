"""The bundled scenarios, a file per subject."""

from scenarios.builder import Plan
from scenarios.generators import barrier, dual_wield, ledgers, recovery, targeting


def catalogue() -> list[Plan]:
    subjects = dual_wield, barrier, targeting, ledgers, recovery
    return [plan for subject in subjects for plan in subject.plans()]
