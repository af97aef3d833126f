"""The lines and fields that twoseat's checks and steps read, and that a build lacks."""

from collections.abc import Iterator

import judge.checks  # noqa: F401 - it declares each kind of line that a check reads
from judge.evidence.lines.grammar import declared_kinds, forms_of
from scenarios.game import log_marks
from scenarios.log_lines.build import Build
from scenarios.log_lines.search import SoughtLine


def needed_lines() -> list[SoughtLine]:
    """The tagged lines that we read. The others are the relay's, or parts of one of these."""
    constants = (value for name, value in vars(log_marks).items() if name.isupper())
    marks = (mark for value in constants for mark in (value if type(value) is tuple else [value]))
    lines = [
        *(line for kind in declared_kinds() for line in forms_of(kind)),
        *(SoughtLine.of(mark) for mark in marks if isinstance(mark, str)),
    ]
    return [line for line in dict.fromkeys(lines) if line.tag]


def lacking_lines(build: Build) -> Iterator[str]:
    """One message for each line that is missing whole, or else for each field of it."""
    said = set()
    for line in needed_lines():
        head = line._replace(keys=())
        parts = (
            [head]
            if build.cannot_log([[head]])
            else [head._replace(keys=(key,)) for key in line.keys]
        )
        for part in parts:
            if (unknown := build.cannot_log([[part]])) and str(part) not in said:
                said.add(str(part))
                yield unknown.message
