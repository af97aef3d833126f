"""`protected-files`: the run left the saves and the install alone."""

from collections.abc import Mapping

from judge.checks.binding import decide
from judge.checks.rules import MOST_DETAILS, Objections, Rulebook, conclude, warning
from judge.evidence.model import Evidence
from judge.evidence.records import Digests
from judge.finding import Finding, failed, inconclusive, passed
from scenarios.format.checks import ProtectedFiles

Hashed = Mapping[str, Digests]


def no_file_changed(hashed: Hashed) -> Objections:
    """No hashed file was changed, added or removed."""
    if changed := [name for digests in hashed.values() for name in digests.changed]:
        finding = failed(f"{len(changed)} protected file(s) changed, first {changed[0]}")
        yield finding.with_details(*changed[1:MOST_DETAILS])


def files_were_hashed_twice(hashed: Hashed) -> Objections:
    """There are saves, and all that was hashed before the run was hashed again."""
    if "saves" not in hashed or not hashed["saves"].before:
        yield inconclusive("no save file was hashed; `saves` in rig.yaml names their folder")
    for name, digests in hashed.items():
        if digests.after is None:
            yield inconclusive(f"the `{name}` files were hashed before the run, and not again")


def install_was_hashed(hashed: Hashed) -> Objections:
    """Unchanged saves say nothing about the install."""
    if "protected" not in hashed or not hashed["protected"].before:
        yield warning("no install was hashed; `protected` in rig.yaml names it")


RULES = Rulebook(
    ProtectedFiles, no_file_changed, files_were_hashed_twice, cautions=[install_was_hashed]
)


@decide.register
def _(check: ProtectedFiles, evidence: Evidence) -> Finding:
    counts = [f"{len(found.before)} `{name}` file(s)" for name, found in evidence.digests.items()]
    return conclude(RULES.apply(evidence.digests), passed(f"{' and '.join(counts)} are unchanged"))
