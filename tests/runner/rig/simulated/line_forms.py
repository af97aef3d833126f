"""Hold the simulated mod's lines to the rig's reference."""

import re

from runner.rig.simulated.modelled_lines import MODELLED_LINES
from scenarios.log_lines.build import Build
from scenarios.log_lines.form import KEY, LineForm
from tests.example_lines import game_lines

# Heads that the reference gives one example for.
SAME_FIELDS = (
    (r"(?<=admission\] )(release-waiting-event|released failed-\S+ \S+|retired\S+)", "decided"),
    (r"(?<=mirror\] )(release|retire|actor)", "take-over"),
    (r"(?<=prompt\] )[a-z-]+(?= slot=)", "out-of-range"),
)


def departures(shared, logs):
    """A line has an example's keys in their order, and no others that are not documented."""
    examples = {}
    for example in game_lines(shared):
        examples.setdefault(_head(example), []).append(KEY.findall(example))
    assign = examples[_head("[enemy-target] assign frame=")]
    assign.append(assign[0][:-1])  # only with ENEMY_TARGET_ALL is `objectId` sure
    lines = (line for log in logs for line in re.findall(r"(?m)^\[(?!simulator\]).*", log))
    for line in {re.sub(r"(?<==)\S*|\d+", "", line): line for line in lines}.values():
        if unknown := Build(MODELLED_LINES, is_simulator=True).cannot_match(line, False):
            yield unknown.message
        elif forms := examples.get(_head(line)):
            keys = KEY.findall(line)
            if not any([key for key in keys if key in form] == form for form in forms):
                yield f"{line} lacks {[key for key in forms[0] if key not in keys] or 'the order'}"


def _head(line):
    for heads, example in SAME_FIELDS:
        line = re.sub(heads, example, line)
    form = LineForm.of(line)
    return form.tag, form.head
