"""The run's clips and captures, with their places on its clock."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import PureWindowsPath
from typing import NamedTuple
from urllib.parse import quote

from clips.errors import ClipError
from clips.timing import read_capture_times
from judge.evidence.files import FolderFiles
from judge.evidence.journal_format import SceneKept
from judge.evidence.model import Evidence
from judge.evidence.records import ClipRecord, last_frame_name
from judge.report.data import media_files

MOST_FPS = 1000


class Shot(NamedTuple):
    name: str
    url: str
    seat: int | None = None
    t: float | None = None
    seconds: float = 0
    fps: int = 0
    # When each frame was taken, from the first, if a stall has put the video off its pace.
    frames: Sequence[float] = ()


class PageFootage(NamedTuple):
    clips: list[Shot]
    captures: list[Shot]
    loose_clips: list[Shot]  # with no known start


def gather_footage(evidence: Evidence, media: Mapping[str, str]) -> PageFootage:
    urls = {
        name: quote(media.get(name, name), errors="surrogateescape")
        for name in media_files(evidence)
    }
    clips = [
        _placed(clip, urls.get(clip.file, ""), evidence)
        for clip in evidence.clips.values()
        if clip.start is not None and not clip.error
    ]
    taken = (
        _failure_times(evidence)
        | _last_frame_times(evidence)
        | {
            PureWindowsPath(path).name: (call.seat, call.t)
            for call in evidence.calls
            if call.args[:1] == ("capture",) and call.reply.get("ok")
            for path in call.args[1:]
        }
    )
    others = [Shot(name, url, *taken.get(name, ())) for name, url in urls.items()]
    captures = [shot for shot in others if shot.name.lower().endswith(".png")]
    shown = {shot.name for shot in (*clips, *captures)}
    loose = [shot for shot in others if shot.name not in shown]
    return PageFootage(sorted(clips, key=_by_time), sorted(captures, key=_by_time), loose)


def _failure_times(evidence: Evidence) -> dict[str, tuple[int | None, float]]:
    """A failure's screen that came from a clip has no capture to give it a seat and a time."""
    ended = next((trouble.t for trouble in evidence.troubles if trouble.ends_run), evidence.now.t)
    steps: dict[int | None, float] = {n: step.ended.t for n, step in evidence.steps.items()}
    return {
        screen: (int(named[1]), steps.get(scene.step, ended))
        for scene in evidence.recorded(SceneKept)
        for screen in scene.screens
        if (named := re.match(r"failure_(\d)", screen))
    }


def _last_frame_times(evidence: Evidence) -> dict[str, tuple[int | None, float]]:
    """A game that dies while its window is filmed leaves the last frame of that clip."""
    return {
        last_frame_name(clip.file): (clip.seat, clip.finished)
        for clip in evidence.clips.values()
        if clip.error and clip.finished is not None
    }


def _placed(clip: ClipRecord, url: str, evidence: Evidence) -> Shot:
    shot = Shot(clip.file, url, clip.seat, clip.start, clip.seconds, clip.fps)
    if not isinstance(evidence.files, FolderFiles) or not 1 <= clip.fps <= MOST_FPS:
        return shot
    with suppress(OSError, ClipError):
        times = read_capture_times(evidence.files.path(clip.file)) or []
        frames = [round(t - times[0], 3) for t in times]
        if any(abs(t * clip.fps - index) > 1 for index, t in enumerate(frames)):
            return shot._replace(seconds=frames[-1] + 1 / clip.fps, frames=frames)
    return shot


def _by_time(shot: Shot) -> tuple[bool, float]:
    return shot.t is None, shot.t or 0
