"""The rig time that a harness adds to the sample flagship, in virtual time."""

from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import NamedTuple
from unittest.mock import patch

from judge.evidence.loading import load_run
from judge.verdict import Verdict, judge_run
from runner.own_steps import forget_own_steps, load_own_steps
from runner.play.run import Attempt, play
from runner.play.stage import RunSettings
from runner.rig.config import RigConfig
from runner.rig.interface import BootOrder, ClipSource
from runner.rig.simulated.programs import tool_run
from runner.rig.simulated.quirks import Quirks
from runner.rig.simulated.rig import SimulatedRig
from runner.stop_request import StopRequest
from scenarios.format.loading import load_scenario
from tools.benchmarks.inputs import OWN_STEPS, Json, sample_steps, write_scenario
from tools.benchmarks.plain import plainly
from tools.benchmarks.rows import Row, shorter

SEEDS = (11, 12, 13)
# How long these take is up to the game, and differs widely between two runs.
BOTS = ("pilot", "fight", "owner_downs")
MOST_BEYOND_SECOND_BOOT = 10
DEFAULTS = RigConfig.of_checkout(Path())


class ModelledPc(NamedTuple):
    quirks: Quirks
    boots: BootOrder = DEFAULTS.boots
    clips: ClipSource = DEFAULTS.clips
    call_seconds: float = tool_run.START_SECONDS


BOTH_WORK = ModelledPc(Quirks(window="shown"))
NEITHER_WORKS = ModelledPc(Quirks(window="black", beside_another="exits"))
# What `boots: auto` turns into once it has met that PC.
REMEMBERED = NEITHER_WORKS._replace(boots="sequential")


def simulate(steps: Sequence[Json], pc: ModelledPc, seed: int) -> Verdict:
    with TemporaryDirectory() as name, closing(SimulatedRig(seed, quirks=pc.quirks)) as rig:
        rig.boots, folder = pc.boots, Path(name)
        try:
            settings = RunSettings(
                folder, folder, pc.clips, foreign_steps=load_own_steps(OWN_STEPS)
            )
            attempt = Attempt(load_scenario(write_scenario(folder / "benchmark.json", steps)))
            with patch.object(tool_run, "START_SECONDS", pc.call_seconds):
                folder = play(attempt, rig, settings, lambda *_: None, StopRequest())
        finally:
            forget_own_steps()
        verdict = judge_run(load_run(folder))
    if not verdict.ok:
        raise RuntimeError(f"the run on {pc} did not pass: {verdict.problems[0]}")
    return verdict


def _seconds_outside_bots(verdict: Verdict) -> float:
    return verdict.evidence.now.t - sum(_durations(verdict, *BOTS))


def _durations(verdict: Verdict, *kinds: str) -> list[float]:
    records = (step.record for step in verdict.steps if step.step.do in kinds)
    return [record.end.t - record.start.t for record in records if record.end]


def _floor(steps: Sequence[Json], seed: int) -> float:
    """One boot, game time and scripted waits: a run whose calls, polls and encoding are free."""
    prompt = [step | {"pollMs": 10} if step["do"] == "wait_until" else step for step in steps]
    verdict = simulate(prompt, BOTH_WORK._replace(boots="sequential", call_seconds=0), seed)
    return _seconds_outside_bots(verdict) - sum(_durations(verdict, "boot")[1:])


def _plain_step(step: Json) -> Json:
    """The plain method's `clip_wait` waits for the encoding too, as ours does with `require`."""
    return step | {"require": True} if step["do"] == "clip_wait" else plainly(step)


def measure() -> list[Row]:
    steps = sample_steps()
    floors = [_floor(steps, seed) for seed in SEEDS]

    def runs(pc: ModelledPc, steps: Sequence[Json] = steps) -> list[Verdict]:
        return [simulate(steps, pc, seed) for seed in SEEDS]

    def added(verdicts: Sequence[Verdict]) -> float:
        totals = map(_seconds_outside_bots, verdicts)
        return median(total - floor for total, floor in zip(totals, floors, strict=True))

    plain = added(runs(REMEMBERED._replace(clips="game"), [*map(_plain_step, steps)]))
    slow = runs(REMEMBERED)
    second_boot = median(_durations(verdict, "boot")[1] for verdict in slow)
    # Every `clip` step here is a background one, so all of its time is a wait for the camera.
    encoder = median(sum(_durations(verdict, "clip")) for verdict in slow)
    beyond = added(slow) - second_boot
    target = {
        "target": f"at most {MOST_BEYOND_SECOND_BOOT} s",
        "met": beyond <= MOST_BEYOND_SECOND_BOOT,
    }
    return [
        shorter("Added, where both fast paths work", added(runs(BOTH_WORK)), plain, "s", 10),
        shorter(
            "Added, in the run that finds that neither does", added(runs(NEITHER_WORKS)), plain, "s"
        ),
        shorter("Added, once that is remembered", added(slow), plain, "s"),
        {"what": "Of that, the second boot", "value": second_boot, "unit": "s"},
        {"what": "Beyond the second boot", "value": beyond, "unit": "s"} | target,
        {
            "what": "Of that, a clip waits for the last one's encoding",
            "value": encoder,
            "unit": "s",
        },
    ]
