"""`protected-files`: the run left the saves and the install alone."""

from collections.abc import Mapping

from judge.checks.applying import MOST_DETAILS
from judge.checks.rules import (
    Objections,
    asked,
    caution,
    summary,
    warning,
)
from judge.evidence.model import Evidence
from judge.evidence.records import Digests
from judge.finding import Finding, failed, inconclusive, passed
from scenarios.format.checks import ProtectedFiles

Hashed = Mapping[str, Digests]


def _hashed(check: ProtectedFiles, evidence: Evidence) -> list[Hashed]:
    return [evidence.digests]


def _hashed_beside_an_install(check: ProtectedFiles, evidence: Evidence) -> list[Hashed]:
    """The hashes of a live run. The simulated rig has no install to hash."""
    return [] if evidence.header.rig == "simulated" else [evidence.digests]


@asked(_hashed, ProtectedFiles)
def no_file_changed(hashed: Hashed) -> Objections:
    """No hashed file was changed, added or removed."""
    if changed := [name for digests in hashed.values() for name in digests.changed]:
        finding = failed(f"{len(changed)} protected file(s) changed, first {changed[0]}")
        yield finding.with_details(*changed[1:MOST_DETAILS])


@asked(_hashed, ProtectedFiles)
def files_were_hashed_twice(hashed: Hashed) -> Objections:
    """There are saves, and all that was hashed before the run was hashed again."""
    if "saves" not in hashed or not hashed["saves"].before:
        yield inconclusive("no save file was hashed; `saves` in rig.yaml names their folder")
    for name, digests in hashed.items():
        if digests.after is None:
            yield inconclusive(f"the `{name}` files were hashed before the run, and not again")


@caution(_hashed_beside_an_install, ProtectedFiles)
def install_was_hashed(hashed: Hashed) -> Objections:
    """Warns if a live run hashed no install. Unchanged saves say nothing about it."""
    if "protected" not in hashed or not hashed["protected"].before:
        yield warning("no install was hashed; `protected` in rig.yaml names it")


@summary(ProtectedFiles)
def _(check: ProtectedFiles, evidence: Evidence) -> Finding:
    """Live check 5. A changed file fails the run even if this check is not asked for."""
    counts = [f"{len(found.before)} `{name}` file(s)" for name, found in evidence.digests.items()]
    return passed(f"{' and '.join(counts)} are unchanged")
