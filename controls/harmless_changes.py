"""Changes that must leave the verdict alone."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from controls.catalogue.control import Case
from controls.catalogue.leases import ending_with, release
from controls.evidence_controls import NOTHING_TO_SPOIL
from controls.results import Kind, Results, Trial, Untried
from controls.spoiling.logs import line_at, rows_of, spliced, with_rows, without
from controls.spoiling.not_applicable import NotApplicable, need
from controls.spoiling.records import new_actor, with_record, with_scenes
from judge.checks.admission.lease import DEADLINE, DEADLINE_MS, GRACE_MS
from judge.checks.games import games
from judge.evidence.model import Evidence
from judge.evidence.scene import Scene
from judge.finding import Concluded
from judge.status import Status
from judge.verdict import Verdict, judge_run
from scenarios.format.steps.downing import OwnerDowns
from scenarios.game.log_marks import FORCED_DOWN
from scenarios.game.objects import ObjectType
from scenarios.game.save import SaveRange

WHOLE_RUN = "verdict"
UNRELATED = "[control] an unrelated line"
EVERY_SO_MANY_LINES = 7


def _each_line(evidence: Evidence, change: Callable[[bytes], bytes]) -> Evidence:
    for game in games(evidence):
        _, *finished, unfinished = rows_of(game.log.file)
        rows = [*map(change, finished), unfinished]
        evidence = with_rows(evidence, game.log.name, rows, lambda at, _: at)
    return evidence


def _other_line_ends(evidence: Evidence) -> Evidence:
    return _each_line(evidence, lambda row: row[:-1] if row.endswith(b"\r") else row + b"\r")


def _appended_fields(evidence: Evidence) -> Evidence:
    return _each_line(evidence, lambda row: row.rstrip(b"\r") + b" later=7" if b"=" in row else row)


def _unrelated_lines(evidence: Evidence) -> Evidence:
    for game in games(evidence):
        numbers = range(1, game.log.end.lines + 1, EVERY_SO_MANY_LINES)
        edits = {number: [line_at(game.log, number).text, UNRELATED] for number in numbers}
        evidence = spliced(evidence, game.log.name, edits)
    return evidence


def _in_every_scene(evidence: Evidence, change: Callable[[int, Scene], Scene]) -> Evidence:
    for moment in need(evidence.moments()):
        for seat in range(len(moment.scenes)):
            evidence = with_scenes(evidence, seat, [moment.step], partial(change, moment.step))
    return evidence


def _bytes_outside(evidence: Evidence) -> Evidence:
    def widened(step: int, scene: Scene) -> Scene:
        def beside(offset: int) -> bytes:
            inside = (
                d[offset - s.offset :][:1] for s, d in scene.save.items() if offset >= s.offset
            )
            return next(filter(None, inside), bytes([step % 256]))

        save = {
            SaveRange(span.label, span.offset - 1, span.length + 2): b"".join(
                (beside(span.offset - 1), data, beside(span.offset + span.length))
            )
            for span, data in scene.save.items()
        }
        return replace(scene, save=save)

    return _in_every_scene(evidence, widened)


def _bystander(evidence: Evidence) -> Evidence:
    bystander = new_actor("N_BYSTANDER", ObjectType.PARTY)
    return _in_every_scene(evidence, lambda _, s: replace(s, actors=[bystander, *s.actors]))


def _natural_downs(evidence: Evidence) -> Evidence:
    steps = need(evidence.scenario).all_steps
    need(not any(word in s.main_expression for s in steps for word in ("forced", "kill")))
    for index, step, record in need(evidence.finished_steps_of(OwnerDowns)):
        downs = record.stored[step.as_]
        owners = {
            seat: down and down | {"kind": "natural"} for seat, down in downs["owners"].items()
        }
        stored = {**record.stored, step.as_: downs | {"owners": owners}}
        evidence = with_record(evidence, index, stored=stored)
    for game in games(evidence):
        if forced := list(game.log.find(FORCED_DOWN)):
            evidence = without(evidence, forced)
    return evidence


def _last_millisecond(evidence: Evidence) -> Evidence:
    case = Case(evidence, None, seat=0)
    need(release(case).outcome == DEADLINE)
    need(not any("elapsedMs" in s.main_expression for _, s, _ in evidence.finished_steps()))
    return ending_with(case, elapsedMs=DEADLINE_MS + GRACE_MS)


HARMLESS: dict[str, Callable[[Evidence], Evidence]] = {
    "CRLF and LF change places": _other_line_ends,
    "a field is appended to each line": _appended_fields,
    "unrelated lines are mixed in": _unrelated_lines,
    "the bytes just outside each SAVE range change": _bytes_outside,
    "a bystander is in every scene": _bystander,
    "the forced downs are natural ones": _natural_downs,
    "the deadline's release comes at its last millisecond": _last_millisecond,
}


def _statuses(verdict: Verdict) -> Iterator[Status]:
    yield verdict.status
    yield from (step.finding.status for step in verdict.steps)
    yield from (entry.finding.status for entry in verdict.checks)


def try_harmless(verdict: Verdict, check_names: Sequence[str], results: Results) -> None:
    for name, change in HARMLESS.items():
        try:
            after = judge_run(change(verdict.evidence), check_names)
        except NotApplicable, Concluded:
            results.not_applicable.append(Untried(Kind.HARMLESS, name, WHOLE_RUN, NOTHING_TO_SPOIL))
            continue
        is_same = list(_statuses(after)) == list(_statuses(verdict))
        why = "" if is_same else str(next(iter(after.problems), "a step was skipped or came back"))
        trial = Trial(Kind.HARMLESS, name, WHOLE_RUN, is_same, verdict.status, after.status, why)
        results.controls.append(trial)
