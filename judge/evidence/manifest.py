"""A pack's list of SHA-256 hashes, in the form that `sha256sum -c` reads."""

import hashlib
import re
from collections.abc import Iterable, Mapping
from io import BufferedIOBase
from typing import cast

from judge.evidence.journal import UnreadableRun
from judge.evidence.model import Files

MANIFEST = "MANIFEST.sha256"
PACK_NOTE = "PACK.txt"
ENTRY = re.compile(r"^([0-9a-f]{64})  ([^\r\n]+)", re.MULTILINE)
SHOWN_FAULTS = 5


def manifest_text(hashes: Mapping[str, str]) -> str:
    return "".join(f"{digest}  {name}\n" for name, digest in sorted(hashes.items()))


def is_pack(files: Files) -> bool:
    """Whether `--pack` made these files. Either marker is enough, in case one is lost."""
    return not {MANIFEST, PACK_NOTE}.isdisjoint(files.names())


def pack_damage(files: Files, relied_on: Iterable[str]) -> str | None:
    """How a pack, zipped or unzipped, differs from what was packed."""
    if not is_pack(files):
        return None
    try:
        with files.open(MANIFEST) as file:
            text = file.read().decode("utf-8", "replace")
    except OSError, UnreadableRun:
        return f"the pack's {MANIFEST} is missing or unreadable"
    hashes = {name: digest for digest, name in ENTRY.findall(text)}
    faults = [fault for name, digest in hashes.items() if (fault := _fault(files, name, digest))]
    unlisted = {PACK_NOTE, *relied_on}.intersection(files.names()) - hashes.keys()
    faults += [f"{name} is not listed" for name in sorted(unlisted)]
    if not faults:
        return None
    return f"the pack does not match its manifest: {', '.join(faults[:SHOWN_FAULTS])}"


def _fault(files: Files, name: str, digest: str) -> str | None:
    try:
        with files.open(name) as file:
            found = hashlib.file_digest(cast(BufferedIOBase, file), "sha256")
    except OSError:
        return f"{name} is missing"
    except UnreadableRun as error:
        return str(error)
    return None if found.hexdigest() == digest else f"{name} was altered"
