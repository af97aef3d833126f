"""An invented mechanism: the host sends a lamp's colour, and the friend applies it."""

from dataclasses import replace

from judge.checks import apply_check
from judge.evidence.journal_format import Header, LinesKnown
from judge.testing import SyntheticRun

BANNER = "=== kh2coop_inject build ==="
DECLARED = ("[lamp] sent", "[lamp] applied", "[lamp] broke", "[lamp] on", "[lamp] off")


def lamp(head, tick=None, **fields):
    words = [f"{key}={value}" for key, value in fields.items()]
    return " ".join([f"[lamp] {head}", *words, *[f"tickMs={tick}"] * (tick is not None)])


def beat(tick):
    return f"[other] beat tickMs={tick}"


def bare(*logs, start=(BANNER,), declared=DECLARED):
    """Each log is a list of lines, or its whole text."""
    texts = [log if isinstance(log, str) else "\r\n".join([*start, *log, ""]) for log in logs]
    data = {f"seat{n}.log": text.encode() for n, text in enumerate(texts)}
    return SyntheticRun(len(logs), can_log=declared).bare(data)


def started():
    return SyntheticRun().log(0, BANNER).log(1, BANNER).wait(1)


def live(run):
    known = [LinesKnown(declared=DECLARED)]
    return replace(run.evidence(), header=Header(rig="live"), other_records=known)


def status(check, evidence):
    finding = apply_check(check, evidence)
    assert not finding.traceback, finding.traceback
    return finding.status
