"""An assert on a ledger that `require: false` let by has the ledger's own outcome."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from judge.evaluation import Evaluation
from judge.evidence.model import Evidence
from judge.finding import Finding, worst
from judge.functions import Sources
from judge.status import Status


def decided_by_a_ledger(
    message: str | None, evaluation: Evaluation, evidence: Evidence, ledgers: Mapping[str, Finding]
) -> Iterator[Finding]:
    """`ledgers` has the finding behind each entry of `saved` that did not pass."""
    used = {name: value for link in evaluation.chain for name, value in link.saved.items()}
    doubted = {name: ledgers[name] for name in ledgers if name in used}
    passing = {name: {**used[name], "pass": True, "problems": []} for name in doubted}

    def had_they_passed(link: Evaluation, sources: Sources) -> Any:
        return replace(sources, saved={**sources.saved, **passing}).evaluate(link.source)

    if doubted and evaluation.is_reversed_if(had_they_passed, evidence):
        finding = worst(doubted.values())
        if finding.status is not Status.FAIL:
            yield finding
        elif not evaluation.value:  # a scenario may assert that a ledger fails
            yield replace(finding, message=": ".join(filter(None, [message, finding.message])))
