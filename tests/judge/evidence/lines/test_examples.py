"""Our forms of the mod's lines, held to every example in the rig's reference."""

import re

import judge.checks  # noqa: F401 - it declares each kind of line that a check reads
from judge.evidence.lines.grammar import declared_kinds, forms_of, read
from scenarios.declaration import key_of
from scenarios.log_lines.build import Build
from tests.example_lines import example_lines, game_lines
from tests.judge.evidence.lines.test_grammar import log_of

# The reference names these and gives no whole line. The lease's lines all have one form.
WITHOUT_AN_EXAMPLE = {"BirthFailed", "PrologueOff", "Retired", "TracedLoss", "WaitingForEvent"}
WITHOUT_AN_EXAMPLE |= {"ClaimSent", "CopyCounters", "CopyRetired", "DeathFailed"}


def spellings(value):
    return {str(value), *([f"{value:d}", f"{value:X}"] if isinstance(value, int) else [])}


def test_every_example_that_a_check_reads_is_parsed_whole(shared):
    parsed = set()
    for line in example_lines(shared):
        # A value runs up to the next key, so one of several words must not be cut.
        values = dict(reversed(re.findall(r" (\w+)=(.*?)(?= \w+=| \(|$)", line)))
        for kind in declared_kinds():
            for record in read(log_of(f"{line}\r\n".encode()), kind):  # raises if it cannot
                parsed.add(kind.__name__)
                for name, value in list(record._asdict().items())[1:]:
                    written = values.get(key_of(name))
                    if written and isinstance(value, str):
                        assert written in (value, f"admission-{value}"), (line, name)
                    elif written and isinstance(value, int):
                        number = re.match(r"(?:.*@)?0*(-?\w+)", written)[1]
                        assert number in spellings(value), (line, name)
    assert {kind.__name__ for kind in declared_kinds()} - parsed <= WITHOUT_AN_EXAMPLE


def test_every_example_and_every_real_line_is_among_the_documented_lines(shared):
    real = (path.read_text(encoding="utf-8") for path in (shared / "samples/logs").glob("*.log"))
    lines = [*game_lines(shared), *re.findall(r"\[.*", "\n".join(real))]
    assert len(lines) > 150
    assert [line for line in lines if Build().cannot_match(line, False)] == []


def test_no_check_needs_a_line_or_field_that_is_not_documented():
    forms = [form for kind in declared_kinds() for form in forms_of(kind) if form.tag]
    assert len(forms) > 50
    assert [str(form) for form in forms if Build().cannot_log([[form]])] == []
