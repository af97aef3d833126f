"""Let a user say that the mod has renamed a line which we read."""

from collections.abc import Mapping

from judge.evidence.lines.grammar import RENAMED_KEYS, declared_kinds, head_of
from judge.evidence.log import RENAMED
from scenarios.suggestion import closest


def renamed(old: str, new: str | None = None, keys: Mapping[str, str] | None = None) -> None:
    """Lines that start with `old` now start with `new`, or have these keys by new names.

    A log that has no line by the new name is read as before.
    """
    heads = [head_of(kind) for kind in declared_kinds()]
    if not old.startswith("[") or not any(old in head for head in heads):
        meant = (closest(old, heads, cutoff=0) or "").strip()
        raise ValueError(
            f"no line that a check reads starts with {old!r}; the nearest is {meant!r}"
        )
    RENAMED[old] = new or old
    if keys:
        RENAMED_KEYS[old] = keys
