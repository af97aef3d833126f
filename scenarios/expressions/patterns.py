"""Refuse a search pattern that would find nothing, whatever the log holds."""

import re

from scenarios.expressions.errors import ExpressionError
from scenarios.expressions.functions import LogCount, LogMatches
from scenarios.expressions.spelling import show
from scenarios.log_lines.documented import LOG_TAGS

_BARE_TAG = re.compile(r"(?<!\\)\[([a-z-]+)(?: [^]]*)?\]")
_REGEX_SYNTAX = re.compile(r"\\[\[\]]|\.[*+]|\\[dsw][*+]|\(\?P<|^\^|\S\|\S|\[0-9")


def refuse_mistaken_pattern(function: str, pattern: str) -> None:
    """The usual mistake is plain text given as a regex, or the reverse."""
    if function == LogCount.called and (syntax := _REGEX_SYNTAX.search(pattern)):
        raise ExpressionError(
            f"log_count looks for plain text, but `{syntax[0]}` in {show(pattern)} is regex "
            "syntax; write the text as the log has it, or use len(log_matches(...))"
        )
    if function != LogMatches.called:
        return
    if pattern.startswith(r"^\[") and "(?m" not in pattern:
        raise ExpressionError("^ is the start of the whole log; put (?m) before it for each line")
    if "\b" in pattern:
        raise ExpressionError(r"\b is a backspace unless the pattern is a raw string, r'...'")
    for tag in _BARE_TAG.finditer(pattern):
        if tag[1] in LOG_TAGS:
            raise ExpressionError(
                f"log_matches takes a regex, in which {tag[0]} is a set of characters; "
                f"write \\{tag[0][:-1]}\\], or use log_count for plain text"
            )
