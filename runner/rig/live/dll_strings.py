"""Read a DLL's log formats, which lie in the file as plain text."""

import re
from pathlib import Path

from scenarios.log_lines.known import has_tags_of_the_mod

_STRING = re.compile(rb"(?:[ -~]|[\xc2-\xef][\x80-\xbf]{1,2}){3,}")
# A tagged format, or words that may fill one. Most other strings are machine code by chance.
_WORDS = re.compile(
    r"\[[A-Za-z%][\w %-]+\]|^[ (]*(?:[A-Za-z][a-z]{2}|[A-Z]{3,} )|[a-z]{2}\w*=%|%s "
)


def log_formats(dll: Path) -> tuple[str, ...]:
    """Empty if there is no such file, or it has none of the mod's tags."""
    try:
        data = dll.read_bytes()
    except OSError:
        return ()
    strings = (found.decode(errors="replace") for found in _STRING.findall(data))
    formats = tuple(dict.fromkeys(filter(_WORDS.search, strings)))
    return formats if has_tags_of_the_mod(formats) else ()
