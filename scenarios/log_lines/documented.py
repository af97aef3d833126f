"""The lines that the mod is documented to log."""

import re
from collections.abc import Iterator
from itertools import product
from pathlib import Path

from scenarios.log_lines.form import TAG


def _documented() -> Iterator[str]:
    for row in Path(__file__).with_suffix(".txt").read_text(encoding="utf-8").splitlines():
        if not row.startswith(";"):
            yield from map("".join, product(*(part.split("|") for part in re.split("[{}]", row))))


DOCUMENTED_LINES = tuple(_documented())
LOG_TAGS = frozenset(tag["name"] for line in DOCUMENTED_LINES if (tag := TAG.match(line)))
