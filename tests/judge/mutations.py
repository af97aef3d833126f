"""Change each line that a check reads in every simple way, and see whether a rule notices."""

import re
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from controls.spoiling.logs import line_at, spliced
from judge.checks import apply_check, apply_standing_rules
from judge.evidence.lines.grammar import declared_kinds, read
from judge.selection import choose_checks
from scenarios.format.step import Check

FIELD = re.compile(r"(?<= )(?:(?P<key>[\w-]+)=|(?<=(?P<word>\w|>) )(?=-?\d))(?P<value>\S+)")

# Lines of one kind that the rules treat differently.
VARIANTS = {
    "seat-left": "outcome=seat-left",
    "hall": "=tt19-134 ",
    "hall-built": "construction at=02/13",
    "friend": " role=2 ",
    "arrived": " checksMask=0 ",
}


class Mutation(NamedTuple):
    name: str  # such as "Released elapsedMs" or "Ack dropped"
    line: object
    apply: Callable


def altered(value):
    """A value of the same form that is far from this one."""
    if value in ("0", "1"):
        return str(1 - int(value))
    if re.fullmatch(r"-?[1-9]\d{0,9}", value):
        return str(int(value) + 1000)
    if digits := list(re.finditer(r"[0-9A-F](?![0-9A-F])", value)):
        at = digits[-1].start()
        return f"{value[:at]}{'4' if value[at] != '4' else '2'}{value[at + 1 :]}"
    return f"{value}x"


def _edits(line, following):
    """Each mutation's name, with the texts that replace the numbered lines."""
    number, text = line.number, line.text
    yield "dropped", {number: []}
    yield "doubled", {number: [text, text]}
    if following:
        yield "reordered", {number: [], following.number: [following.text, text]}
    for field in FIELD.finditer(text):
        name = field["key"] or text[: field.start()].split()[-1]
        start, end = field.span("value")
        yield name, {number: [f"{text[:start]}{altered(field['value'])}{text[end:]}"]}


def mutations(evidence):
    """A line is reordered behind the next line of its tag that a check reads."""
    for name in evidence.logs:
        if not name.startswith("runtime"):
            log = evidence.log(name)
            kinds = {r.line.number: kind for kind in declared_kinds() for r in read(log, kind)}
            next_of_tag = {}
            for number in sorted(kinds, reverse=True):
                line = line_at(log, number)
                tag = line.text.partition("]")[0]
                kind = kinds[number].__name__ + next(
                    (f"/{word}" for word, sign in VARIANTS.items() if sign in line.text), ""
                )
                for change, edits in _edits(line, next_of_tag.get(tag)):
                    apply = partial(spliced, evidence, name, edits)
                    yield Mutation(f"{kind} {change}", line, apply)
                next_of_tag[tag] = line


def is_noticed(evidence):
    """By a standing rule or a check step. The scenario's own asserts do not count."""
    shown = choose_checks(evidence).standing
    return any(
        apply_standing_rules(check, evidence, shown).status == "fail" for check in shown
    ) or any(
        not apply_check(step, evidence.as_of(record.end, number)).holds
        for number, step, record in evidence.finished_steps()
        if isinstance(step, Check)
    )
