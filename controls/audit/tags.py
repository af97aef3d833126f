"""A search for a tag that the mod never logs finds nothing, so "no such line" always holds."""

import ast
import re
from collections.abc import Iterator

from controls.audit.history import History
from controls.audit.tracing import called
from judge.evidence.log import Log
from scenarios.expressions.functions import LogCount, LogMatches
from scenarios.expressions.syntax import parse
from scenarios.game.log_tags import LOG_TAGS
from scenarios.suggestion import closest

# In a pattern a tag's brackets are escaped, and bare ones are a set of characters.
TAG_IN = {
    LogCount.called: re.compile(r"\[([A-Za-z][\w-]*)(?: \d+)?\]"),
    LogMatches.called: re.compile(r"\\\[([A-Za-z](?:\w|\\?-)*)(?: \d+)?\\?\]"),
}


def _tags_in(source: str) -> Iterator[str]:
    for call in ast.walk(parse(source)):
        if finder := TAG_IN.get(called(call) or ""):
            for node in ast.walk(call):
                if isinstance(node, ast.Constant) and isinstance(node.value, str):
                    yield from (tag.replace("\\", "") for tag in finder.findall(node.value))


def unknown_tags(history: History) -> Iterator[str]:
    logs = [Log(file, file.end()) for file in history.evidence.logs.values()]
    for index, step in enumerate(history.steps):
        for tag in dict.fromkeys(_tags_in(getattr(step, "expr", "0"))):
            if tag not in LOG_TAGS and not any(log.count(f"[{tag}]") for log in logs):
                hint = f"; did you mean [{meant}]?" if (meant := closest(tag, LOG_TAGS)) else ""
                yield f"step {index}: the mod is not known to log [{tag}]{hint}"
