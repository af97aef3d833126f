"""The run's clips and captures, with their places on its clock."""

from collections.abc import Mapping
from pathlib import PureWindowsPath
from typing import NamedTuple
from urllib.parse import quote

from judge.evidence.model import Evidence
from judge.report.data import media_files


class Shot(NamedTuple):
    name: str
    url: str
    seat: int | None = None
    t: float | None = None
    seconds: float = 0


class Footage(NamedTuple):
    clips: list[Shot]
    captures: list[Shot]
    loose_clips: list[Shot]  # with no known start


def gather_footage(evidence: Evidence, media: Mapping[str, str]) -> Footage:
    urls = {
        name: quote(media.get(name, name), errors="surrogateescape")
        for name in media_files(evidence)
    }
    clips = [
        Shot(clip.file, urls.get(clip.file, ""), clip.seat, clip.start, clip.seconds)
        for clip in evidence.clips.values()
        if clip.start is not None and not clip.error
    ]
    taken = {
        PureWindowsPath(path).name: (call.seat, call.t)
        for call in evidence.calls
        if call.args[:1] == ("capture",) and call.reply.get("ok")
        for path in call.args[1:]
    }
    placed = {clip.name for clip in clips}
    others = [Shot(name, url, *taken.get(name, ())) for name, url in urls.items()]
    captures = [shot for shot in others if shot.name.lower().endswith(".png")]
    loose = [shot for shot in others if shot not in captures and shot.name not in placed]
    return Footage(sorted(clips, key=_by_time), sorted(captures, key=_by_time), loose)


def _by_time(shot: Shot) -> tuple[bool, float]:
    return shot.t is None, shot.t or 0
