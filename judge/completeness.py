"""Whether the folder still holds everything that the run recorded."""

from collections.abc import Iterator

from clips.container import has_whole_index
from judge.evidence.log import Position
from judge.evidence.model import Evidence, Files
from judge.finding import Concluded, Finding, inconclusive


def gaps(evidence: Evidence) -> Iterator[Finding]:
    if evidence.cut_short:
        yield inconclusive(evidence.cut_short)
    seen = [name for name, end in evidence.now.logs.items() if end != Position()]
    # Without a journal, the game logs are all the evidence that there is.
    relied_on = [] if evidence.scenario else [seat.log for seat in evidence.seats]
    for name in dict.fromkeys([*relied_on, *seen]):
        try:
            evidence.log(name)
        except Concluded as conclusion:
            yield conclusion.finding
    for clip in evidence.clips.values():
        if clip.error:
            yield inconclusive(f"clip {clip.file} failed: {clip.error}", at=clip.ordered)
        elif clip.finished is None:
            yield inconclusive(f"clip {clip.file} was not finished", at=clip.ordered)
        elif evidence.files and not _is_whole(evidence.files, clip.file):
            yield inconclusive(f"clip {clip.file} is missing or cut short", at=clip.ordered)


def _is_whole(files: Files, name: str) -> bool:
    try:
        with files.open(name) as clip:
            return has_whole_index(clip)
    except (OSError, ValueError):
        return False
