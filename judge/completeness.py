"""Whether the folder still holds everything that the run recorded."""

import re
from collections.abc import Iterator
from itertools import chain

from clips.container import has_whole_index
from judge.checks.games import BANNER
from judge.evidence.journal_format import Closed
from judge.evidence.log import Log, Position
from judge.evidence.model import Evidence, Files
from judge.evidence.records import RELAY_LOG
from judge.finding import Concluded, Finding, inconclusive
from judge.own_code import not_loaded
from scenarios.format.step import CHECKS

# An excerpt may have a line number in front.
TAGGED = re.compile(r"(?:\d+: )?\[[A-Za-z][\w -]{1,30}\] ")


def gaps(evidence: Evidence) -> Iterator[Finding]:
    if evidence.cut_short:
        yield inconclusive(evidence.cut_short)
    needed = (name for closed in evidence.recorded(Closed) for name in closed.own_checks)
    yield from (not_loaded(name) for name in needed if name not in CHECKS)
    seen = [name for name, end in evidence.now.logs.items() if end != Position()]
    # Without a journal, the logs are all the evidence that there is.
    given = [*(seat.log for seat in evidence.seats), *evidence.logs]
    relied_on = [] if evidence.scenario else given
    for name in dict.fromkeys([*relied_on, *seen]):
        try:
            log = evidence.log(name)
            if name in relied_on and not _looks_like_a_log(log):
                whose = "the relay's" if name == RELAY_LOG else "a game's"
                yield inconclusive(f"{name} is not {whose} log: it has no banner or tagged line")
        except Concluded as conclusion:
            yield conclusion.finding
    for clip in evidence.clips.values():
        if clip.error:
            yield inconclusive(f"clip {clip.file} failed: {clip.error}", at=clip.ordered)
        elif clip.finished is None:
            yield inconclusive(f"clip {clip.file} was not finished", at=clip.ordered)
        elif evidence.files and not _is_whole(evidence.files, clip.file):
            yield inconclusive(f"clip {clip.file} is missing or cut short", at=clip.ordered)


def _looks_like_a_log(log: Log) -> bool:
    lines = chain(log.find("] "), filter(None, [log.unfinished_line()]))
    has_banner = log.until(Position(1)).count(BANNER)
    return bool(has_banner) or any(TAGGED.match(line.text) for line in lines)


def _is_whole(files: Files, name: str) -> bool:
    try:
        with files.open(name) as clip:
            return has_whole_index(clip)
    except OSError, ValueError:
        return False
