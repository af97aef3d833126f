"""The `key=value` fields of a line whose form is not known, so may have any punctuation.

No part of these expressions backtracks, so the cost is linear in the text.
"""

import re

DEEPEST_BRACKETS = 8
_OPENERS, _CLOSERS = r"(\[{", r")\]}"


def _bracketed(depth: int) -> str:
    inner = f"|{_bracketed(depth - 1)}" if depth > 1 else ""
    return f"[{_OPENERS}](?:[^{_OPENERS}{_CLOSERS}]++{inner})*+[{_CLOSERS}]"


# The second way is for a Windows path that ends in a backslash.
_QUOTED = "|".join(rf"{q}(?:[^{q}\\]|\\.)*+{q}(?!\w)|{q}[^{q}]*+{q}(?!\w)" for q in "\"'")
_BRACKETED = _bracketed(DEEPEST_BRACKETS)
_PLAIN = f"[^ .,:;{_OPENERS}{_CLOSERS}]"
_INNER_PUNCTUATION = rf"(?![,;][A-Za-z_][\w.-]*+=)[.,:;{_CLOSERS}]++(?=[^ ])"
_ANY_VALUE = f"(?:{_QUOTED})?+(?:{_PLAIN}++|{_BRACKETED}|[{_OPENERS}]|{_INNER_PUNCTUATION})*+"
_USUAL_VALUE = r"[0-9A-Za-z]++(?![^ ])"  # tried first, for speed
FIELD = re.compile(rf"(?<![^ ,;])[:{_OPENERS}]*+([^ =,;]++)=({_USUAL_VALUE}|{_ANY_VALUE})")
_CLOSED = re.compile(f"^(?:{_QUOTED})|{_BRACKETED}")
_OPEN = re.compile(f"^[\"']|[{_OPENERS}]")


def fields_of(text: str) -> dict[str, str]:
    """A value ends at a space outside its quotes or brackets, less any punctuation at its end.

    Of a key that occurs twice, the first counts.
    """
    return dict(reversed(FIELD.findall(text)))


def is_left_open(value: str) -> bool:
    """Whether it starts a quote or a bracket that it does not close."""
    return bool(_OPEN.search(_CLOSED.sub("", value)))


def unquoted(value: str) -> str:
    return value[1:-1] if len(value) > 1 and value[0] == value[-1] in "\"'" else value
