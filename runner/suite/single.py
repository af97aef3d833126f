"""One quiet run on the simulated rig, for other code to use."""

from contextlib import closing
from pathlib import Path

from judge.evidence.loading import load_run
from judge.report.writing import write_reports
from judge.verdict import Verdict, judge_run
from runner.play.run import Attempt, play
from runner.play.stage import RunSettings
from runner.rig.simulated.rig import SimulatedRig
from runner.stop_request import StopRequest
from scenarios.format.loading import ScenarioFile


def simulate(
    file: ScenarioFile,
    out: Path,
    *,
    seed: int = 1,
    fault: str | None = None,
    video: bool = True,
    reports: bool = True,
) -> tuple[Path, Verdict]:
    """Gives the new run folder, which lies in `out`, and its verdict."""
    settings = RunSettings(out.resolve(), Path.cwd(), "game" if video else None)
    with closing(SimulatedRig(seed, fault)) as rig:
        folder = play(Attempt(file), rig, settings, lambda *_: None, StopRequest())
    verdict = judge_run(load_run(folder))
    if reports:
        write_reports(verdict, folder)
    return folder, verdict
