"""The evidence controls, a file per subject. Importing this package lists them all."""

from importlib import import_module
from pkgutil import iter_modules

from controls.catalogue.control import CONTROLS

for _module in iter_modules(__path__, f"{__name__}."):
    import_module(_module.name)

__all__ = ["CONTROLS"]
