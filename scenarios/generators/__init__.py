"""The bundled scenarios, a file per subject."""

from scenarios.builder import Plan
from scenarios.generators import barrier, dual_wield, ledgers, targeting


def catalogue() -> list[Plan]:
    return [*dual_wield.plans(), *barrier.plans(), *targeting.plans(), *ledgers.plans()]
