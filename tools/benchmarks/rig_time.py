"""The rig time that a harness adds to the sample flagship, in virtual time."""

import asyncio
import json
from collections.abc import Mapping, Sequence
from contextlib import closing
from math import ceil
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import NamedTuple
from unittest.mock import patch

from judge.evidence.loading import load_run
from judge.verdict import Verdict, judge_run
from runner.interruption import Interruption
from runner.own_steps import forget_own_steps, load_own_steps
from runner.play.run import Attempt, play
from runner.play.stage import RunSettings
from runner.rig.interface import Tool
from runner.rig.simulated.programs import pictures, tool_run
from runner.rig.simulated.rig import SimulatedRig
from scenarios.format.loading import load_scenario
from tools.benchmarks.inputs import OWN_STEPS, Json, sample_steps, write_scenario
from tools.benchmarks.plain import plainly
from tools.benchmarks.rows import Row, shorter

SEEDS = (11, 12, 13)
# How long these take is up to the game, and differs widely between two runs.
BOTS = ("pilot", "fight", "owner_downs")
SCREEN_CLIP_SECONDS = 0.5  # the most that the recording benchmark lets a recorder take to finish


class Timings(NamedTuple):
    overlaps_boots: bool = False
    call_seconds: float = tool_run.START_SECONDS
    after_clip_seconds: float | None = None  # in place of kh2ctl's measuring and encoding


class _ModelledRig(SimulatedRig):
    def __init__(self, seed: int, timings: Timings) -> None:
        super().__init__(seed)
        self.boots = "auto" if timings.overlaps_boots else "sequential"
        self._after_clip = timings.after_clip_seconds

    async def run(self, tool: Tool, args: Sequence[str], env: Mapping[str, str]) -> str:
        if args[0] != "clip" or self._after_clip is None:
            return await super().run(tool, args, env)
        flags = dict(zip(args[1::2], args[2::2], strict=True))
        game, fps = self.world.games[int(flags["--pid"])], int(flags["--fps"])
        await pictures.film(game, Path(flags["--out"]), ceil(float(flags["--seconds"]) * fps), fps)
        await asyncio.sleep(self._after_clip)
        return json.dumps({"ok": True})


def simulate(steps: Sequence[Json], timings: Timings, seed: int) -> Verdict:
    with TemporaryDirectory() as name, closing(_ModelledRig(seed, timings)) as rig:
        try:
            settings = RunSettings(Path(name), Path(name), foreign_steps=load_own_steps(OWN_STEPS))
            attempt = Attempt(load_scenario(write_scenario(Path(name, "benchmark.json"), steps)))
            with patch.object(tool_run, "START_SECONDS", timings.call_seconds):
                folder = play(attempt, rig, settings, lambda *_: None, Interruption())
        finally:
            forget_own_steps()
        verdict = judge_run(load_run(folder))
    if not verdict.ok:
        raise RuntimeError(f"the run with {timings} did not pass: {verdict.problems[0]}")
    return verdict


def _seconds_outside_bots(verdict: Verdict) -> float:
    return verdict.evidence.now.t - sum(_durations(verdict, *BOTS))


def _durations(verdict: Verdict, *kinds: str) -> list[float]:
    records = (step.record for step in verdict.steps if step.step.do in kinds)
    return [record.end.t - record.start.t for record in records if record.end]


def _floor(steps: Sequence[Json], seed: int) -> float:
    """One boot, game time and scripted waits: a run whose calls, polls and encoding are free."""
    prompt = [step | {"pollMs": 10} if step["do"] == "wait_until" else step for step in steps]
    verdict = simulate(prompt, Timings(call_seconds=0, after_clip_seconds=0), seed)
    return _seconds_outside_bots(verdict) - sum(_durations(verdict, "boot")[1:])


def measure() -> list[Row]:
    steps = sample_steps()
    floors = [_floor(steps, seed) for seed in SEEDS]

    def added(steps: Sequence[Json], timings: Timings) -> float:
        totals = (_seconds_outside_bots(simulate(steps, timings, seed)) for seed in SEEDS)
        return median(total - floor for total, floor in zip(totals, floors, strict=True))

    plain = added([*map(plainly, steps)], Timings())
    tuned = added(steps, Timings(overlaps_boots=True, after_clip_seconds=SCREEN_CLIP_SECONDS))
    return [
        shorter("Added, with `clips: screen` and `boots: overlapped`", tuned, plain, "s", 5),
        shorter("Added, with the defaults", added(steps, Timings()), plain, "s"),
    ]
