"""Test a check without a game: build or edit evidence, spoil it, and see what the judge says."""

from judge.testing import mod_lines, sound
from judge.testing.can_fail import assert_each_rule_can_fail
from judge.testing.editable_run import EditableRun
from judge.testing.judging import (
    Report,
    finding_of,
    judge_logs,
    outcome,
    report_on,
    standing_failures,
)
from judge.testing.scenes import CLONE, FOE, OWN, actor, scene
from judge.testing.simulating import play_simulated
from judge.testing.spoilable_run import FRIEND, HOST, RELAY
from judge.testing.synthetic_fight import SyntheticFight
from judge.testing.synthetic_run import SyntheticRun

__all__ = [
    "CLONE",
    "FOE",
    "FRIEND",
    "HOST",
    "OWN",
    "RELAY",
    "EditableRun",
    "Report",
    "SyntheticFight",
    "SyntheticRun",
    "actor",
    "assert_each_rule_can_fail",
    "finding_of",
    "judge_logs",
    "mod_lines",
    "outcome",
    "play_simulated",
    "report_on",
    "scene",
    "sound",
    "standing_failures",
]
