"""The example log lines of the rig's reference, which lies beside the checkout."""

import re
from itertools import product

OTHER_LOGS = (
    "[SessionHost]",
    "[Runtime]",
    "[resync-result]",
    "[eventhold-",
    "[runtime-",
    "[return",
)
REFUSALS = "[combat-admission] REFUSED "


def example_lines(shared):
    """Where an example has `a|b`, one line for each."""
    for page in sorted((shared / "rig").glob("*.md")):
        text = re.sub(r"<(\d+) hex>", lambda m: "a" * int(m[1]), page.read_text(encoding="utf-8"))
        for line in re.findall(r"(?m)^    (?:[RHG] )?(\[.*)", text):
            if line.startswith(REFUSALS):
                yield from (REFUSALS + why for why in line.removeprefix(REFUSALS).split("|"))
            else:
                parts = re.split(r"(?<==)([^ |]+\|[^ ]+)", line)
                yield from map("".join, product(*(part.split("|") for part in parts)))


def game_lines(shared):
    return [line for line in example_lines(shared) if not line.startswith(OTHER_LOGS)]
