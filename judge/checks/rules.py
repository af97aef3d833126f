"""A check is a list of rules. A rule yields its objections, and nothing if it holds."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

from judge.finding import Concluded, Finding, passed, worst
from scenarios.format.step import Check

Objections = Iterator[Finding]
type Rule[Subject] = Callable[[Subject], Objections]

MOST_DETAILS = 8

# For each check's name, the rules that can keep it from passing.
RULES: dict[str, list[str]] = {}


def warning(message: str) -> Finding:
    return passed().with_warnings(message)


def objections[Subject](rules: Iterable[Rule[Subject]], subject: Subject) -> Objections:
    """A rule that lacks its evidence does not stop the others."""
    for rule in rules:
        found: list[Finding] = []
        try:
            found += rule(subject)
        except Concluded as conclusion:
            found.append(conclusion.finding)
        for finding in found:
            yield finding if finding.holds else replace(finding, rule=rule.__name__)


class Rulebook[Subject]:
    """`rules` apply to a subject that meets the `preconditions`. `cautions` only ever warn."""

    def __init__(
        self,
        check: type[Check],
        *rules: Rule[Subject],
        preconditions: Sequence[Rule[Subject]] = (),
        cautions: Sequence[Rule[Subject]] = (),
    ) -> None:
        self._preconditions, self._rules = preconditions, (*rules, *cautions)
        names = [*RULES.get(check.called, ()), *(r.__name__ for r in (*preconditions, *rules))]
        RULES[check.called] = list(dict.fromkeys(names))

    def apply(self, *subjects: Subject) -> list[Finding]:
        found: list[Finding] = []
        for subject in subjects:
            unmet = list(objections(self._preconditions, subject))
            found += unmet or objections(self._rules, subject)
        return found

    def gather[Source](
        self, sources: Iterable[Source], subjects_of: Callable[[Source], Iterable[Subject]]
    ) -> list[Finding]:
        """Apply to each source's subjects. A source that lacks evidence hides no other's fault."""
        found: list[Finding] = []
        for source in sources:
            try:
                found += self.apply(*subjects_of(source))
            except Concluded as conclusion:
                found.append(conclusion.finding)
        return found


def conclude(findings: Sequence[Finding], otherwise: Finding) -> Finding:
    """The gravest objection, with the others as details; or `otherwise` if there is none."""
    raised = [finding for finding in findings if not finding.holds]
    chief = worst(raised) if raised else otherwise
    others = list(dict.fromkeys(f.message for f in raised if f.message != chief.message))
    details = [f"also: {message}" for message in others[:MOST_DETAILS]]
    if len(others) > MOST_DETAILS:
        details.append(f"and {len(others) - MOST_DETAILS} more")
    warnings = dict.fromkeys(
        text for finding in (otherwise, *findings) for text in finding.warnings
    )
    rules = {f.rule for f in raised if f.status is chief.status} - {chief.rule}
    chief = replace(chief, warnings=tuple(warnings), other_rules=tuple(sorted(rules)))
    return chief.with_details(*details)
