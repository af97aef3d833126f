"""The named checks, a file or a folder per subject. Importing this package declares their rules."""

from importlib import import_module
from pkgutil import walk_packages

from judge.checks.applying import apply_check, apply_standing_rules
from judge.checks.rules import RULES, rules_of

for _module in walk_packages(__path__, f"{__name__}."):
    import_module(_module.name)

__all__ = ["RULES", "apply_check", "apply_standing_rules", "rules_of"]
