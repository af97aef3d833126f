"""Boot games as any run does, under the same guards, and probe the first."""

from contextlib import closing
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from judge.evidence.loading import load_run
from judge.report.terminal import say
from judge.report.writing import write_reports
from judge.verdict import Verdict, judge_run
from runner.doctor.checklist import Checklist
from runner.doctor.probes import probe
from runner.play.run import Attempt, play
from runner.play.stage import RunSettings
from runner.recording.digests import ProtectedPaths
from runner.recording.folder import write_json
from runner.rig.interface import RigUnavailable
from runner.rig.live.boot_record import SequentialBootsRecord
from runner.rig.live.locked_rig import LockedRig
from runner.rig.needs import Needs
from runner.stop_request import StopRequest
from scenarios.format.loading import ScenarioFile, load_scenario
from scenarios.game.switches import DOWNED_FIXTURE, DOWNED_SPIKE

BOOT = {"do": "boot", "initTimeoutMs": 60000, "env": {DOWNED_SPIKE: "1", DOWNED_FIXTURE: "1"}}


def try_games(checklist: Checklist, locked_rig: LockedRig) -> None:
    config, stop = locked_rig.config, StopRequest()
    out = config.checkout / "build/scenarios"
    protected = ProtectedPaths(config.protected)
    settings = RunSettings(out, config.checkout, config.clips, protected, config.overrides)

    def run(attempt: Attempt) -> Verdict:
        with closing(locked_rig.rig_for(Needs(out=out))) as rig:
            rig.boots = "overlapped"
            folder = play(attempt, rig, settings, lambda *_: None, stop)
        verdict = judge_run(load_run(folder))
        say(f"report: {write_reports(verdict, folder)}")
        return verdict

    try:
        with stop.on_signals(), TemporaryDirectory() as scratch:
            say("booting one seat; leave the pads alone", "bold")
            one = _scenario(Path(scratch, "doctor.json"), [BOOT])
            verdict = run(Attempt(one, afterwards=partial(probe, checklist, config)))
            checklist.require(
                "run", map(str, verdict.problems), "ended cleanly, with the saves intact"
            )
            if not verdict.ok or stop.reason:
                return
            say("booting two seats at once", "bold")
            two = _scenario(Path(scratch, "doctor_overlapped.json"), [BOOT, BOOT])
            verdict = run(Attempt(two))
    except (RigUnavailable, OSError) as error:
        checklist.require("run", [str(error)])
        return
    if verdict.ok:
        SequentialBootsRecord(config).path.unlink(missing_ok=True)
    is_needed = config.boots == "overlapped" or verdict.changed_files or stop.reason
    (checklist.require if is_needed else checklist.advise)(
        "overlapped boots",
        (f"{problem}. Use 'boots: auto' or 'boots: sequential'" for problem in verdict.problems),
        "both seats loaded",
    )


def _scenario(path: Path, steps: list[dict[str, Any]]) -> ScenarioFile:
    write_json(path, {"steps": steps})
    return load_scenario(path)
