"""Find and load the file of a user's own checks."""

import inspect
import sys
from collections.abc import Iterable
from pathlib import Path

from judge.own_code import UnloadableCode, execute
from scenarios.declaration import declared_fields
from scenarios.documents import DocumentError, read_document, written_path
from scenarios.format.step import CHECKS, Check

RIG_FILE = "rig.yaml"
CHECKS_MODULE = "twoseat_own_checks"


def load_own_checks(path: Path | None) -> None:
    if path is None:
        return
    before = dict(CHECKS)
    execute(path, CHECKS_MODULE)
    for name, kind in CHECKS.items():
        if kind.is_own() and before.get(name) is not kind and (reason := why_unusable(kind)):
            raise UnloadableCode(f"{path} declares the check {name!r}, {reason}")


def loaded_checks_file() -> Path | None:
    """For another process, which must load it too."""
    module = sys.modules.get(CHECKS_MODULE)
    return Path(module.__file__) if module and module.__file__ else None


def why_unusable(kind: type[Check]) -> str | None:
    # Both are slow to import, and most commands load no checks.
    from judge.checks.rules import SHOWN, RuleKind, rules_of
    from scenarios.format.schema import why_not_validatable

    rules, fields = rules_of(kind), declared_fields(kind)
    if not rules:
        return "but no rule under @standing or @asked names it"
    for rule in rules:
        if not inspect.isgeneratorfunction(rule.apply):
            return f"whose rule {rule.name} must `yield` its objections"
    is_standing = any(rule.kind is RuleKind.STANDING for rule in rules) and kind not in SHOWN
    if is_standing and (required := [field.name for field in fields if field.required]):
        return f"which has a standing rule, so its field {required[0]} needs a default"
    return why_not_validatable(kind)


def checks_named_around(cwd: Path, runs: Iterable[Path]) -> Path | None:
    """The `checks` of the nearest rig.yaml. One that came with a run is passed over."""
    sent = [(run if run.is_dir() else run.parent).resolve() for run in runs if run.suffix != ".zip"]
    for folder in (cwd.resolve(), *cwd.resolve().parents):
        file = folder / RIG_FILE
        if file.is_file() and not any(map(folder.is_relative_to, sent)):
            try:
                match read_document(file):
                    case {"checks": str(path)}:
                        return written_path(path, folder)
            except DocumentError as error:
                if error.reason != "is empty":
                    raise UnloadableCode(f"{file}: {error}") from None
            break
    return None
