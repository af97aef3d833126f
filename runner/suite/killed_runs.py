"""Check the saves for a run that was killed before it could hash them again."""

from contextlib import suppress
from pathlib import Path

from judge.evidence.journal import JournalReader, UnreadableRun
from judge.evidence.records import JOURNAL, Digests
from runner.recording.folder import KEPT
from runner.rig.interface import Rig


def saves_changed_since_a_kill(out: Path, rig: Rig) -> list[str]:
    """A warning if they changed. It is no failure: somebody may have played the game since."""
    with suppress(OSError, UnreadableRun):
        journals = [*out.glob(f"*/{JOURNAL}"), *out.glob(f"{KEPT}/*/{JOURNAL}")]
        for journal in sorted(journals, key=lambda path: path.stat().st_mtime)[-1:]:
            reader = JournalReader()
            with journal.open("rb") as lines:
                reader.read(lines)
            run = reader.evidence()
            if run.cut_short and run.header.rig == "live" and "saves" in run.digests:
                changed = ", ".join(Digests(run.digests["saves"].before, rig.hash_saves()).changed)
                killed = f"{journal.parent.name}, which was killed"
                return [f"saves changed during or after {killed}: {changed}"] if changed else []
    return []
