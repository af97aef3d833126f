"""Games that are held between commands, for the keeper and for the prompt."""

import ast
import asyncio
import json
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager, suppress
from copy import replace
from pprint import pformat
from typing import Any, NamedTuple, Self

from judge.evidence.journal_format import Header, Partial, Replanned
from judge.functions import Sources
from judge.replay import Replay, StepVerdict
from judge.report.console import COLOURS, entry_lines
from judge.report.plain_json import plain
from judge.report.terminal import say
from judge.status import ExitCode
from judge.verdict import Entry
from runner.play.engine import Engine
from runner.play.evaluation import evaluate
from runner.play.resting import Rest
from runner.play.stage import Stage, finding_for
from runner.selection import rig_objections
from scenarios.documents import DocumentError, parse_document
from scenarios.expressions.errors import ExpressionError, Read
from scenarios.format.loading import ScenarioFile, scenario_file
from scenarios.format.problems import InvalidScenario
from scenarios.format.steps.control import Assert, Save

LONGEST_ANSWER = 20_000
# What is journalled at the very instant that a step ends counts as known to that step.
MOMENT_SECONDS = 0.01


class Reply(NamedTuple):
    code: int
    answer: dict[str, Any]  # what `--json` prints


def refusal(code: ExitCode, why: str) -> Reply:
    say(f"error: {why}", error=True)
    return Reply(code, {"ok": False, "error": why})


class HeldGames:
    def __init__(self, engine: Engine, stage: Stage) -> None:
        self.engine, self.stage = engine, stage
        self.file = stage.file  # the last that was played
        self.done: list[Any] = []  # its steps as far as they got, then those given one by one
        self.saved_by_hand: dict[str, str] = {}  # as Python literals
        self._stored_by: dict[str, Any] = {}  # the step that gave each of those values
        self._done_as_given: list[Any] = []  # `done`, with those steps in place of the literals
        self._rest: Rest | None = None

    @asynccontextmanager
    async def aside(self) -> AsyncIterator[Self]:
        """Afterwards the run goes on by its own plan, and the steps done meanwhile are not its."""
        stage, file, replay = self.stage, self.file, self.stage.replay
        header = stage.evidence().header
        await self.rest()
        played = {number: number for number in range(len(self.done))}
        try:
            yield self
        finally:
            if stage.replay is not replay:
                self.replan(file, header, played)
                stage.replay = replay
        await self.wake()

    async def rest(self) -> None:
        """Begin to wait for commands, once a file's steps have been played."""
        steps = self.stage.file.document["steps"]
        played = (number for number in self.stage.evidence().steps if number < len(steps))
        self.file, self.done = self.stage.file, steps[: max(played, default=-1) + 1]
        self._done_as_given = self.done
        await self._begin_rest()

    async def _begin_rest(self) -> None:
        await asyncio.sleep(MOMENT_SECONDS)
        for game in self.stage.games:
            await game.release_input()
        rest = Rest(self.stage)
        await rest.begin()
        self._rest = rest

    async def wake(self) -> None:
        if rest := self._rest:
            self._rest = None
            await rest.end()
            await asyncio.sleep(MOMENT_SECONDS)

    def part_from(self, first: int, stop: int | None = None) -> Partial:
        """A partial run that begins now."""
        now = self.stage.evidence().now
        lines = {name: end.lines for name, end in now.logs.items()}
        return Partial(first, stop, self.stage.now(), lines, saved=dict(self.saved_by_hand))

    def replan(self, file: ScenarioFile, header: Header, carried: Mapping[int, int]) -> None:
        """Go on by another plan. `carried` has the old numbers of its steps that were played."""
        stage = self.stage
        stage.journal.write(Replanned(replace(header, plan=file.document), tuple(carried.items())))
        stage.file, stage.scenario, stage.replay = file, file.scenario, Replay(file.scenario)
        stage.replay.recall(stage.evidence())

    async def evaluate(self, source: str) -> Reply:
        stage = self.stage
        reads: dict[Read, Any] = {}
        try:
            value = await evaluate(stage, source, None, reads)
            sources = Sources(stage.evidence(), stage.replay.expressions.saved, reads)
            parts = sources.explain(source) if value is False else []
        except Exception as error:
            why = str(error) if isinstance(error, ExpressionError) else finding_for(error).message
            say(f"error: {why}")
            return Reply(ExitCode.INCONCLUSIVE, {"ok": False, "error": why})
        say("\n  ".join([pformat(value, width=100, sort_dicts=False), *parts])[:LONGEST_ANSWER])
        return Reply(ExitCode.OK, {"value": plain(value)})

    async def do(self, text: str) -> Reply:
        """Play one step, which is given as JSON."""
        try:
            file = self._ending_with(parse_document(text.encode(errors="replace")))
        except (DocumentError, InvalidScenario) as error:
            return refusal(ExitCode.BAD_USAGE, f"the step is refused: {error}")
        stage, number = self.stage, len(file.scenario.steps) - 1
        await self.wake()
        try:
            header = replace(stage.evidence().header, partial=self.part_from(number))
            self.replan(file, header, {n: n for n in range(len(self.done))})
            await self.engine.play(range(number, number + 1))
        finally:
            await self._begin_rest()
        if not stage.replay.verdicts:
            return refusal(ExitCode.INCONCLUSIVE, "the run has ended")
        (verdict,) = stage.replay.verdicts
        finding = verdict.finding
        if finding.holds:
            given = file.document["steps"][-1]
            self._done_as_given = [*self._steps_as_given(), given]
            self.done = file.document["steps"]
            self._note_saved([*verdict.step.stored_names(), *verdict.record.stored], given)
        lines = entry_lines(
            Entry(finding, verdict.step.called or verdict.step.do), stage.evidence()
        )
        result = plain(self._result_of(verdict))
        shown = [json.dumps(result)[:LONGEST_ANSWER]] if result else []
        warnings = [f"warning: {text}" for text in finding.warnings]
        say("\n".join([*lines, *warnings, *shown]), COLOURS[finding.status])
        answer = {"ok": finding.holds, "status": finding.status, "result": result}
        problem = {} if finding.holds else {"error": finding.message}
        return Reply(finding.status.exit_code, answer | problem)

    def _result_of(self, verdict: StepVerdict) -> Mapping[str, Any]:
        """A report has the value of a `save` or an `assert` as text. This has the value itself."""
        step, result = verdict.step, verdict.result
        if isinstance(step, Save) and step.as_ in result:
            return {step.as_: self.stage.replay.expressions.saved[step.as_]}
        if isinstance(step, Assert) and "value" in result:
            with suppress(ValueError, SyntaxError):  # a long value's text is cut short
                return {"value": ast.literal_eval(result["value"])}
        return result

    def steps_done(self) -> dict[str, Any]:
        """A scenario of the steps that were done, as the user wrote them."""
        return self._document_of(self._steps_as_given())

    def _steps_as_given(self) -> list[Any]:
        left_out = (self._stored_by[name] for name in self._saved_outside_the_plan())
        return [*self._done_as_given, *{id(step): step for step in left_out}.values()]

    def _saved_outside_the_plan(self) -> dict[str, str]:
        steps = self.stage.scenario.steps[: len(self.done)]
        provided = {name for step in steps for name in step.stored_names()}
        return {k: v for k, v in self.saved_by_hand.items() if k not in provided}

    def _document_of(self, steps: list[Any]) -> dict[str, Any]:
        top = {k: v for k, v in self.file.document.items() if k not in ("cleanup", "expect")}
        if "protect" in top:
            top["protect"] = [seat for seat in top["protect"] if seat < len(self.stage.games)]
        return top | {"steps": steps}

    def _ending_with(self, step: Any) -> ScenarioFile:
        settings = self.stage.settings
        objections = rig_objections(game_films=settings.clips != "screen")
        by_hand = self._saved_outside_the_plan().items()
        saves = [{"do": "save", "as": name, "expr": literal} for name, literal in by_hand]
        document = self._document_of([*self.done, *saves, step])
        return scenario_file(document, self.file.path, settings.checkout, objections)

    def _note_saved(self, names: list[str], step: Any) -> None:
        """A later `--from` leaves this step out of its plan, and still needs what it saved."""
        saved = self.stage.replay.expressions.saved
        for name in names:
            self.saved_by_hand.pop(name, None)
            with suppress(KeyError, ValueError, SyntaxError):  # a lambda has no literal
                ast.literal_eval(literal := repr(saved[name]))
                self.saved_by_hand[name], self._stored_by[name] = literal, step
