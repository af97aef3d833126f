"""What the users' own checks import. The built-in checks are written with the same things."""

from controls.catalogue.control import ANY_RULE, Case, control
from controls.spoiling.logs import appended, doubled, inserted, moved, with_fields, without
from controls.spoiling.not_applicable import need
from controls.spoiling.records import watched_for_longer
from judge.checks.games import RecordedGame
from judge.checks.recorded_run import RecordedRun, runs_with
from judge.checks.rules import (
    Objections,
    asked,
    caution,
    precondition,
    shown,
    standing,
    summary,
    warning,
)
from judge.evidence.lines.grammar import Hex, Room, headed
from judge.evidence.lines.renaming import renamed
from judge.evidence.log import Line
from judge.finding import Cause, failed, inconclusive, passed
from judge.status import Status
from scenarios.declaration import Limits, Seat, WindowName
from scenarios.format.step import Check

__all__ = [
    "ANY_RULE",
    "Case",
    "Cause",
    "Check",
    "Hex",
    "Limits",
    "Line",
    "Objections",
    "RecordedGame",
    "RecordedRun",
    "Room",
    "Seat",
    "Status",
    "WindowName",
    "appended",
    "asked",
    "caution",
    "control",
    "doubled",
    "failed",
    "headed",
    "inconclusive",
    "inserted",
    "moved",
    "need",
    "passed",
    "precondition",
    "renamed",
    "runs_with",
    "shown",
    "standing",
    "summary",
    "warning",
    "watched_for_longer",
    "with_fields",
    "without",
]
