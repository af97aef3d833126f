"""Whether the folder still holds everything that the run recorded."""

import re
from collections.abc import Iterator

from clips.container import has_whole_index
from judge.checks.games import BANNER
from judge.evidence.journal_format import Closed
from judge.evidence.lines.admission import AckQueued, AckWithheld, Published
from judge.evidence.lines.grammar import read
from judge.evidence.lines.sync import HostArrived
from judge.evidence.log import Log, Position
from judge.evidence.model import Evidence, Files, seat_name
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
    if evidence.scenario is None:
        try:
            yield from _holds_that_the_host_lacks(evidence)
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
    return any(TAGGED.match(line.text) for line in log.find("] ")) or bool(
        log.until(Position(1)).count(BANNER)
    )


def _holds_that_the_host_lacks(evidence: Evidence) -> Iterator[Finding]:
    """Holds that a friend's log shows and the host's lacks, so the host's is cut short."""
    for seat in range(1, len(evidence.seats)):
        friend, host = evidence.game_log(seat), evidence.game_log(0)
        acks: list[AckQueued | AckWithheld] = [*read(friend, AckQueued), *read(friend, AckWithheld)]
        if acks:
            published = {publication.epoch for publication in read(host, Published)}
            acks = [ack for ack in acks if ack.epoch not in published]
        if acks:  # only now does a damaged arrival matter
            arrived = {arrival.epoch for arrival in read(host, HostArrived)}
            acks = [ack for ack in acks if ack.epoch not in arrived]
        for ack in acks:
            message = f"the host's log lacks epoch {ack.epoch}, in which the {seat_name(seat)}"
            yield inconclusive(f"{message} came to Axel II", at=ack.line)


def _is_whole(files: Files, name: str) -> bool:
    try:
        with files.open(name) as clip:
            return has_whole_index(clip)
    except OSError, ValueError:
        return False
