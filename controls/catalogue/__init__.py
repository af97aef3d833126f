"""The evidence controls, a file per subject. Importing this package lists them all."""

from controls.catalogue import (
    coop,
    downs,
    encounter,
    files,
    holds,
    leases,
    outcomes,
    targeting,
    windows,
)
from controls.catalogue.control import CONTROLS

__all__ = [
    "CONTROLS",
    "coop",
    "downs",
    "encounter",
    "files",
    "holds",
    "leases",
    "outcomes",
    "targeting",
    "windows",
]
