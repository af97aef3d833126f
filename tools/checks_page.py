"""The generated part of docs/checks.md, made from the docstrings of the checks and their rules."""

from collections.abc import Iterator
from inspect import getdoc

from judge.checks import rules_of
from judge.checks.rules import SHOWN, SUMMARIES, RuleKind
from scenarios.format.step import CHECKS, Check

KINDS = {
    RuleKind.STANDING: "standing",
    RuleKind.PRECONDITION: "precondition",
    RuleKind.ASKED: "asked for",
    RuleKind.CAUTION: "warns if",
}


def _paragraphs(documented: object) -> list[str]:
    return [" ".join(text.split()) for text in (getdoc(documented) or "").split("\n\n")]


def _section(check: type[Check]) -> Iterator[str]:
    yield f"### `{check.called}`"
    yield from _paragraphs(check)
    if check in SHOWN:
        yield f"Its standing rules apply unasked when {getdoc(SHOWN[check][0])}."
    rules = rules_of(check)
    # A shared rule is described under the first check that its decorator names.
    own = [rule for rule in rules if rule.checks[0] is check]
    rows = (f"| `{r.name}` | {KINDS[r.kind]} | {_paragraphs(r.apply)[0]} |" for r in own)
    yield "\n".join(["| Rule | Kind | Meaning |", "|---|---|---|", *rows])
    for home in dict.fromkeys(rule.checks[0] for rule in rules if rule not in own):
        shared = [rule for rule in rules if rule.checks[0] is home]
        homes = [r for r in rules_of(home) if r.checks[0] is home and r.kind is RuleKind.STANDING]
        is_all = len(homes) > 3 and set(homes) <= set(shared)
        names = ["every standing rule"] * is_all
        names += [f"`{rule.name}`" for rule in shared if not is_all or rule not in homes]
        yield f"From `{home.called}` it also applies {', '.join(names)}."
    yield from _paragraphs(SUMMARIES[check])


def checks_reference() -> str:
    blocks = (block for check in CHECKS.values() for block in _section(check))
    return "\n\n".join(blocks) + "\n"
