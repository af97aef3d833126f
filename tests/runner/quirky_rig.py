"""Play steps on a simulated PC with quirks, which the command line has no option for."""

import json
from contextlib import closing

from judge.evidence.loading import load_run
from judge.report.writing import write_reports
from judge.verdict import judge_run
from runner.play.run import Attempt, play
from runner.play.stage import RunSettings
from runner.rig.simulated.quirks import Quirks
from runner.rig.simulated.rig import SimulatedRig
from runner.stop_request import StopRequest
from scenarios.format.loading import load_scenario
from tests.runner.playing import Played


def rig_with(**quirks):
    return SimulatedRig(quirks=Quirks(**quirks))


def play_on(rig, scenario, tmp_path, **settings):
    """`scenario` is a list of steps, or a document."""
    path = tmp_path / "case.json"
    path.write_text(json.dumps({"steps": scenario} if isinstance(scenario, list) else scenario))
    given = RunSettings(tmp_path / "runs", tmp_path, **settings)
    with closing(rig):
        folder = play(Attempt(load_scenario(path)), rig, given, lambda *_: None, StopRequest())
    verdict = judge_run(load_run(folder))
    write_reports(verdict, folder)
    return Played(0 if verdict.ok else 1, "\n".join(map(str, verdict.problems)), folder)
