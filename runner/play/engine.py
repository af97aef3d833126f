"""Play a scenario's steps in order, journalling each and having the judge look at it."""

import asyncio
from collections.abc import Sequence
from copy import replace
from itertools import takewhile
from typing import Protocol

from judge.evidence.journal_format import StepEnded, StepProblem, StepStarted
from judge.finding import Cause, inconclusive
from judge.replay import StepVerdict
from runner.control.waiting import together
from runner.play.evaluation import evaluate
from runner.play.failure_scene import keep_failure_scene
from runner.play.long_waits import report_long_wait
from runner.play.stage import Stage, StepOutcome, finding_for
from runner.play.watchdog import Watchdog
from runner.recording.folder import keep_traceback, write_json
from runner.recording.journal import current_step
from runner.steps import perform
from scenarios.expressions.errors import ExpressionError
from scenarios.format.step import Step

MAX_FAILURE_SCENES = 5


class Progress(Protocol):
    """Told when a step starts, and again with a `remark` while it takes long."""

    def __call__(self, now: float, number: int, step: Step, remark: str = "", /) -> None: ...


class Engine:
    def __init__(self, stage: Stage, watchdog: Watchdog, progress: Progress) -> None:
        self._stage, self._watchdog, self._progress = stage, watchdog, progress
        self._scenes_kept = 0

    @property
    def _steps(self) -> Sequence[Step]:
        return self._stage.replay.steps

    async def play(self, numbers: range, *, stop_on_failure: bool = False) -> None:
        """With `stop_on_failure`, return after the first step that fails and stops the run."""
        stage, done = self._stage, numbers.start
        self._scenes_kept = 0
        for number in numbers:
            if number < done or not stage.replay.is_due(number) or stage.ended.is_set():
                continue
            group = self._overlapping(range(number, numbers.stop))
            stage.outcome = StepOutcome()
            await together(*map(self._play_step, group))
            for game in stage.games:
                await game.release_input()
            verdicts = [await self._judge(each) for each in group]
            self._watchdog.look_for_deaths()
            if not all(verdict.finding.holds for verdict in verdicts):
                await self._keep_scene(number)
                if stop_on_failure and self._steps[number].stops_on_failure:
                    return
            done = group[-1] + 1

    def _overlapping(self, numbers: range) -> list[int]:
        def may_overlap(number: int) -> bool:
            return self._steps[number].may_overlap and self._steps[number].skip_if is None

        boots = list(takewhile(may_overlap, numbers)) if self._stage.rig.overlaps_boots else []
        return boots or [numbers[0]]

    async def _play_step(self, number: int) -> None:
        stage, step = self._stage, self._steps[number]
        token = current_step.set(number)
        stage.logs.catch_up()
        stage.journal.write(StepStarted(step.do))
        self._progress(stage.now(), number, step)
        reporter = asyncio.create_task(
            report_long_wait(stage, lambda text: self._progress(stage.now(), number, step, text))
        )
        end = StepEnded()
        try:
            if step.skip_if is not None and await evaluate(stage, step.skip_if, "skipIf"):
                end = StepEnded(skipped=True)
            else:
                await stage.camera.wait_until_free(*(clip.seat for clip in step.clips_filmed()))
                end = StepEnded(result=await perform(step, stage) or {})
        except asyncio.CancelledError:
            stopped = stage.end_reason or inconclusive("the step was stopped", Cause.HARNESS)
            end = StepEnded(problem=StepProblem.of(stopped))
            raise
        except Exception as error:
            # A command fails when its game has died, and then the death is the news.
            self._watchdog.look_for_deaths()
            wrong = inconclusive(f"error in an expression: {error}", Cause.HARNESS)
            finding = wrong if isinstance(error, ExpressionError) else finding_for(error)
            keep_traceback(stage.folder.path, finding)
            end = StepEnded(problem=StepProblem.of(stage.end_reason or finding))
        finally:
            reporter.cancel()
            stage.logs.catch_up()
            outcome = stage.outcome
            stage.journal.write(replace(end, stored=outcome.stored, observed=outcome.observed))
            current_step.reset(token)

    async def _judge(self, number: int) -> StepVerdict:
        stage = self._stage
        verdict = await asyncio.to_thread(stage.replay.judge, stage.evidence(), number)
        saved = stage.replay.expressions.saved
        for name, path in stage.outcome.exports.items():
            if name in saved:
                write_json(path, saved[name])
        return verdict

    async def _keep_scene(self, number: int) -> None:
        if self._scenes_kept < MAX_FAILURE_SCENES and not self._stage.ended.is_set():
            self._scenes_kept += 1
            stage, goes_on = self._stage, not self._steps[number].stops_on_failure
            await keep_failure_scene(stage, stage.games, number, play_goes_on=goes_on)
