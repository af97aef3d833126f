"""One zip of a run for a reviewer, with a manifest of hashes."""

import hashlib
import io
import zipfile
from collections.abc import Mapping
from pathlib import Path, PurePosixPath
from typing import BinaryIO

from judge.evidence.manifest import MANIFEST, PACK_NOTE, is_pack, manifest_text
from judge.evidence.model import Files
from judge.report.writing import WriteRefused, as_bytes, replacing

# A minidump holds the game's memory, which is not ours to pass on.
MINIDUMPS = (".dmp", ".mdmp")
ALREADY_COMPRESSED = (".mp4", ".png")
CHUNK_BYTES = 2**20
NOTE = f"""One twoseat run. Unzip it and open report.html, or give the zip to `judge`.
{MANIFEST} has the SHA-256 of every other file, and `judge` checks them all.
"""


def write_pack(files: Files, reports: Mapping[str, str], path: Path) -> list[str]:
    """`reports` are packed in place of the files with their names. Gives what was left out."""
    if is_pack(files):
        raise WriteRefused(
            "it is a pack already; a new manifest would vouch for whatever has changed"
        )
    if path.exists():
        raise WriteRefused(f"{path} exists; remove it, or name another with --pack ZIP")
    names = [name for name in files.names() if name not in reports]
    left_out = [name for name in names if not _may_be_packed(files, name)]
    texts = {**reports, PACK_NOTE: NOTE + "".join(f"Left out: {name}\n" for name in left_out)}
    hashes = {}
    with replacing(path) as file, zipfile.ZipFile(file, "w") as archive:
        for name in names:
            if name not in left_out:
                hashes[name] = _add(archive, name, files.open(name))
        for name, text in texts.items():
            hashes[name] = _add(archive, name, io.BytesIO(as_bytes(text)))
        _add(archive, MANIFEST, io.BytesIO(as_bytes(manifest_text(hashes))))
    return left_out


def _may_be_packed(files: Files, name: str) -> bool:
    if name.lower().endswith(MINIDUMPS) or ".." in PurePosixPath(name).parts:
        return False
    try:
        files.open(name).close()
    except FileNotFoundError:  # a link to something outside the run
        return False
    return True


def _add(archive: zipfile.ZipFile, name: str, source: BinaryIO) -> str:
    member = zipfile.ZipInfo(name)
    if not name.lower().endswith(ALREADY_COMPRESSED):
        member.compress_type = zipfile.ZIP_DEFLATED
    member.external_attr = 0o644 << 16
    digest = hashlib.sha256()
    with source, archive.open(member, "w", force_zip64=True) as packed:
        while chunk := source.read(CHUNK_BYTES):
            digest.update(chunk)
            packed.write(chunk)
    return digest.hexdigest()
