"""Apply a scenario file to bare logs.

No step that acts is played, and the logs do not show where one was. So each other step sees the
whole logs, which is what it would have seen only if no acting step comes after it.
"""

import ast
import copy
from collections.abc import Mapping
from dataclasses import replace

from judge.evidence.journal_format import LinesKnown
from judge.evidence.model import Evidence
from judge.evidence.records import Remark, StepRecord
from judge.finding import Cause, inconclusive
from judge.replay import Replay, StepVerdict
from judge.status import Status
from scenarios.declaration import Role, parts
from scenarios.expressions.functions import FUNCTIONS, Dist, LogCount, LogMatches
from scenarios.expressions.syntax import parse, references_of
from scenarios.format.scenario import Scenario
from scenarios.format.step import Step
from scenarios.format.steps.control import WaitUntil
from scenarios.format.steps.evidence import CoopVerdict

NEED_A_RUN = FUNCTIONS.keys() - {LogCount.called, LogMatches.called, Dist.called}
SPANS = {Role.WINDOW, Role.MOMENT}


def with_applied_scenario(logs: Evidence, scenario: Scenario) -> Evidence:
    """They stay bare logs to every check, with the file's `waive` and `lines`."""
    remarks = []
    if unplayed := [s.do for s in scenario.all_steps if not (s.derives or s.judges)]:
        kinds = ", ".join(dict.fromkeys(unplayed))
        remarks.append(f"{len(unplayed)} step(s) that act were left out: {kinds}")
    if scenario.provocations:
        remarks.append("no rule is waived for what a step would have provoked; use `waive`")
    if scenario.expect not in (Status.PASS, Status.FAIL):
        remarks.append(f"`expect: {scenario.expect}` is about a run, and is left out")
        scenario = replace(scenario, expect="pass")
    is_in_slot_order = all(seat == slot for seat, slot in scenario.slots.items())
    return replace(
        logs,
        applied=scenario if is_in_slot_order else None,
        cut_short=None if is_in_slot_order else "the file's seats are not in the order of `--log`",
        header=copy.replace(logs.header, waive={each.rule: each.why for each in scenario.waive}),
        other_records=[LinesKnown(declared=tuple(scenario.lines))],
        remarks=[Remark(0, None, text, derails=False) for text in remarks],
    )


def replay_on_logs(logs: Evidence, scenario: Scenario) -> tuple[Evidence, list[StepVerdict]]:
    """The logs with all that was saved, and the verdict of each step that derives or judges."""
    steps, record = dict(enumerate(scenario.all_steps)), StepRecord(logs.now, logs.now)
    if not any(step.judges for step in steps.values()):
        return logs, []
    recorded = replace(logs, scenario=scenario, steps=dict.fromkeys(steps, record))
    last_action, replay, verdicts = _last_action(scenario), Replay(scenario), []
    unknown: dict[str, int] = {}  # the entries of `saved` that the logs cannot give, by step
    for number, step in steps.items():
        is_midway = number < last_action
        lack = _lack(step, unknown) or (is_midway and _needs_its_place(step, last_action))
        if lack or is_midway:
            unknown |= dict.fromkeys(step.stored_names(), number)
        else:
            unknown = {name: n for name, n in unknown.items() if name not in step.stored_names()}
        if not lack:
            verdict = replay.judge(recorded, number)
            if is_midway and verdict.finding.status is Status.FAIL:
                why = f"judged on the whole logs, though step {last_action} acts after it"
                verdict = verdict._replace(finding=verdict.finding.excused(Cause.EVIDENCE, why))
            verdicts.append(verdict)
        elif step.judges:
            finding = inconclusive(f"not judged on bare logs: {lack}")
            verdicts.append(StepVerdict(number, step, record, finding, {}, {}))
    return replace(logs, saved=replay.expressions.saved), verdicts


def _last_action(scenario: Scenario) -> int:
    """Cleanup counts only if it does harm: every run's logs go on until its games end."""
    steps = enumerate(scenario.steps)
    acting = (n for n, step in steps if not (step.derives or isinstance(step, CoopVerdict)))
    return max([-1, *acting, *scenario.provocations])


def _needs_its_place(step: Step, last_action: int) -> str | None:
    """What a check or a wait finds to be well in the whole logs stands. A count does not."""
    if step.skip_if is None and (not step.main_expression or isinstance(step, WaitUntil)):
        return None
    return f"step {last_action} acts after it, and they do not show how far they had got by then"


def _lack(step: Step, unknown: Mapping[str, int]) -> str | None:
    """What it needs besides the logs."""
    if not (step.derives or isinstance(step, WaitUntil | CoopVerdict)):
        return "it needs the games"
    for _, value, notes in parts(step):
        if SPANS.intersection(note for note in notes if isinstance(note, Role)):
            return f"only a run records {value!r}"
        if Role.EXPRESSION in notes and (lack := _lack_in(value, unknown)):
            return lack
    return None


def _lack_in(expression: str, unknown: Mapping[str, int]) -> str | None:
    nodes = list(ast.walk(parse(expression)))
    uses_saved = any(isinstance(node, ast.Name) and node.id == "saved" for node in nodes)
    for node in nodes:
        match node:
            case ast.Call(ast.Name(name)) if name in NEED_A_RUN:
                return f"{name}() needs a run"
            case ast.Constant(str(key)) if uses_saved and key in unknown:
                return f"they cannot give saved[{key!r}], of step {unknown[key]}"
    spans = (name for role, name in references_of(expression) if role in SPANS)
    return next((f"only a run records {name!r}" for name in spans), None)
