"""`clips`: the footage that a run ordered is fit to watch."""

from typing import TYPE_CHECKING, NamedTuple
from weakref import WeakKeyDictionary

from judge.checks.rules import Objections, asked, precondition, summary, warning
from judge.evidence.model import Evidence, Files
from judge.evidence.records import ClipRecord
from judge.finding import Cause, Concluded, Finding, inconclusive, passed, skipped
from scenarios.format.checks import Clips

if TYPE_CHECKING:
    from clips.inspection import Inspection

LENGTH_TOLERANCE = 0.1

_INSPECTED: WeakKeyDictionary[Files, dict[ClipRecord, Inspection]] = WeakKeyDictionary()


class Footage(NamedTuple):
    evidence: Evidence
    clip: ClipRecord

    @property
    def inspection(self) -> Inspection:
        from clips.inspection import inspect_clip  # loads the video codecs

        files, clip = self.evidence.files, self.clip
        try:
            if files is None:
                raise FileNotFoundError(clip.file)
            inspected = _INSPECTED.setdefault(files, {})
            if clip not in inspected:
                with files.open(clip.file) as file:
                    inspected[clip] = inspect_clip(file)
        except OSError:
            raise Concluded(self.unfit("is missing")) from None
        return inspected[clip]

    def unfit(self, why: str, cause: Cause = Cause.EVIDENCE) -> Finding:
        """Inconclusive and not a failure, since bad footage says nothing about the mod."""
        return inconclusive(f"clip {self.clip.file} {why}", cause, self.clip.ordered)


def _clips(check: Clips, evidence: Evidence) -> list[Footage]:
    if not evidence.header.video:
        return []
    if not evidence.clips:
        raise Concluded(inconclusive("the record has no order for a clip"))
    return [Footage(evidence, clip) for clip in evidence.clips.values()]


@precondition(_clips, Clips)
def was_filmed(footage: Footage) -> Objections:
    """The recorder finished the clip, and reported no error."""
    clip = footage.clip
    if clip.finished is None or clip.finished > footage.evidence.now.t:
        yield footage.unfit("was not finished; a `clip_wait` step waits for background clips")
    elif clip.error:
        yield footage.unfit(f"failed: {clip.error}")


@asked(_clips, Clips)
def is_whole(footage: Footage) -> Objections:
    """The file is there, and plays to its end."""
    if not footage.inspection.whole:
        yield footage.unfit(f"is not whole: {footage.inspection.problem}")


@asked(_clips, Clips)
def has_its_length(footage: Footage) -> Objections:
    """It is no more than a tenth, and a frame, shorter than ordered."""
    clip, found = footage.clip, footage.inspection
    if found.whole and found.seconds < clip.seconds * (1 - LENGTH_TOLERANCE) - 1 / max(clip.fps, 1):
        yield footage.unfit(f"lasts {found.seconds:.1f} s of the {clip.seconds:g} s ordered")


@asked(_clips, Clips)
def is_not_blank(footage: Footage) -> Objections:
    """It shows something. A picture that never moves is a warning."""
    if footage.inspection.blank:
        yield footage.unfit("is blank")
    elif footage.inspection.frozen:
        yield warning(f"clip {footage.clip.file} shows one picture throughout")


@summary(Clips)
def _(check: Clips, evidence: Evidence) -> Finding:
    """Bad footage says nothing about the mod, so it is inconclusive (evidence), as is a run that
    ordered no clip. Under `--no-video` the check is skipped.
    """
    if not evidence.header.video:
        return skipped("nothing was filmed (--no-video)")
    starts = [
        clip.ordered if clip.start is None else clip.start for clip in evidence.clips.values()
    ]
    return passed(f"{len(starts)} clip(s) are whole and not blank", min(starts))
