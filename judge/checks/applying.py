"""Apply a check's rules to the evidence, and sum up their objections in one finding."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Any

from judge.checks.rules import (
    SHOWN,
    SUMMARIES,
    Objections,
    Rule,
    RuleFunction,
    RuleKind,
    Summary,
    each,
    rules_of,
)
from judge.checks.swapped_logs import swapped_logs
from judge.checks.waivers import as_waived
from judge.evidence.lines.consulted import noting_consulted
from judge.evidence.lines.loggable import allowing_for_the_build
from judge.evidence.model import Evidence
from judge.finding import Concluded, Finding, harness_error, inconclusive, passed, worst
from judge.own_code import explained, not_loaded
from judge.partial_runs import unless_earlier
from scenarios.format.step import Check, ForeignCheck

MOST_DETAILS = 8


def apply_check(check: Check, evidence: Evidence) -> Finding:
    """Apply every rule of a check that a step or `--check` asks for."""
    if isinstance(check, ForeignCheck):
        return not_loaded(check.written["name"])
    return _decide(check, evidence, asked_findings, SUMMARIES.get(type(check), _every_rule_holds))


def apply_to_subject[S](
    check: Check, subject: S, summarise: Callable[[S], Finding], evidence: Evidence
) -> tuple[Finding, list[str]]:
    """For a step that builds the subject itself. Also gives the message of every objection."""
    found: list[Finding] = []

    def findings(check: Check, evidence: Evidence) -> list[Finding]:
        objected = _objections_to(subject, rules_of(type(check)), evidence)
        found.extend(as_waived(finding, evidence) for finding in objected)
        return found

    finding = _decide(check, evidence, findings, lambda *_: summarise(subject))
    raised = (each.message for each in (finding, *found) if not each.holds and not each.waiver)
    return finding, list(dict.fromkeys(raised))


def apply_standing_rules(check: Check, evidence: Evidence, shown: Sequence[Check]) -> Finding:
    """A rule that several `shown` checks share is applied once, by the first that it names."""
    kinds = set(map(type, shown))
    rules = [
        rule
        for rule in rules_of(type(check))
        if rule.kind in (RuleKind.STANDING, RuleKind.CAUTION)
        and next(kind for kind in rule.checks if kind in kinds) is type(check)
    ]

    def findings(check: Check, evidence: Evidence) -> list[Finding]:
        own = (unless_earlier(found, evidence) for found in objections(rules, check, evidence))
        return [as_waived(found, evidence) for found in own]

    _, says = SHOWN.get(type(check), (None, None))
    return _decide(check, evidence, findings, says or _no_objection)


def asked_findings(check: Check, evidence: Evidence, rules: Sequence[Rule] = ()) -> list[Finding]:
    """The findings of all of a check's rules, or of just these.

    What a step provoked is not waived here: a scenario may provoke it to see the check fail.
    """
    found = objections(rules or rules_of(type(check)), check, evidence)
    return [as_waived(replace(finding, waiver=""), evidence) for finding in found]


def objections(rules: Sequence[Rule], check: Check, evidence: Evidence) -> Objections:
    for subjects in dict.fromkeys(rule.subjects for rule in rules):
        own_rules = [rule for rule in rules if rule.subjects is subjects]
        with noting_consulted() as consulted:
            found = list(each([subjects], lambda find: find(check, evidence)))
        for subject in found:
            if not isinstance(subject, Finding):
                yield from _objections_to(subject, own_rules, evidence)
            elif subject.holds:
                yield subject
            else:
                yield from allowing_for_the_build([subject], consulted, evidence)


def _objections_to(subject: Any, rules: Sequence[Rule], evidence: Evidence) -> Objections:
    is_fit = True
    for rule in rules:
        if is_fit or rule.kind <= RuleKind.PRECONDITION:
            for finding in _apply(rule, subject, evidence):
                is_fit &= finding.holds or rule.kind is not RuleKind.PRECONDITION
                yield finding if finding.holds else replace(finding, rule=rule.name)


def _apply(rule: Rule, subject: Any, evidence: Evidence) -> list[Finding]:
    findings: list[Finding] = []
    try:
        with noting_consulted() as consulted:
            for finding in each([subject], rule.apply):
                if not isinstance(finding, Finding):
                    raise TypeError(f"it must yield failed(...) or the like, not {finding!r}")
                findings.append(finding)
    except (Exception, SystemExit) as error:  # the other rules can still decide
        return [*findings, _broke(f"rule {rule.name}", error, rule.apply)]
    # A precondition that is met was met by lines that are there, and a caution decides nothing.
    promises = rule.kind in (RuleKind.STANDING, RuleKind.ASKED)
    if promises or not all(finding.holds for finding in findings):
        return allowing_for_the_build(findings, consulted, evidence)
    return findings


def _broke(what: str, error: BaseException, rule: RuleFunction[Any]) -> Finding:
    return harness_error(f"{what} could not be applied: {explained(error, rule)}", error)


def _every_rule_holds(check: Check, evidence: Evidence) -> Finding:
    """With no subject, no rule was applied."""
    if has_a_subject(check, evidence, rules_of(type(check))):
        return passed("every rule holds")
    return inconclusive("the evidence has nothing for its rules to judge")


def has_a_subject(check: Check, evidence: Evidence, rules: Iterable[Rule]) -> bool:
    """One that cannot be read counts, so that it is reported."""
    found = each(dict.fromkeys(rule.subjects for rule in rules), lambda find: find(check, evidence))
    return any(not isinstance(subject, Finding) or subject.unreadable for subject in found)


def _no_objection(check: Check, evidence: Evidence) -> Finding:
    return passed("its standing rules hold")


def _decide(
    check: Check,
    evidence: Evidence,
    find: Callable[[Check, Evidence], list[Finding]],
    summarise: Summary,
) -> Finding:
    """Sum up the findings in one. A check that raises an error is inconclusive."""
    try:
        if swapped := swapped_logs(evidence):
            return swapped
        findings = find(check, evidence)
        waived = tuple(finding for finding in findings if finding.waiver)
        if raised := [f for f in findings if not f.holds and not f.waiver]:
            chief = _gravest(raised)
        else:
            chief = passed("only waived rules are broken") if waived else summarise(check, evidence)
    except Concluded as conclusion:
        return conclusion.finding
    except (Exception, SystemExit) as error:
        return _broke("the check", error, rules_of(type(check))[0].apply)
    warnings = dict.fromkeys(text for finding in findings for text in finding.warnings)
    return replace(chief, warnings=tuple(warnings), waived=waived)


def _gravest(raised: Sequence[Finding]) -> Finding:
    """The objection that decides, with the others as its details."""
    chief = worst(sorted(raised, key=lambda finding: not finding.traceback))
    others = list(dict.fromkeys(f.message for f in raised if f.message != chief.message))
    details = [f"also: {message}" for message in others[:MOST_DETAILS]]
    if len(others) > MOST_DETAILS:
        details.append(f"and {len(others) - MOST_DETAILS} more")
    rules = {f.rule for f in raised if f.status is chief.status} - {chief.rule, ""}
    unreadable = any(finding.unreadable for finding in raised)
    chief = replace(chief, other_rules=tuple(sorted(rules)), unreadable=unreadable)
    return chief.with_details(*details)
