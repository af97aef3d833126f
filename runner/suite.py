"""Run scenario files one after another, and sum up."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from judge.evidence.loading import load_run
from judge.report.console import shorten, show_verdict
from judge.report.pointers import spell_time
from judge.report.terminal import say
from judge.report.writing import write_reports
from judge.verdict import Verdict, judge_run
from runner.interruption import Interruption
from runner.play.run import Attempt, play
from runner.play.stage import RunSettings
from runner.recording.folder import write_json
from runner.requirements import needs_of
from runner.rig.config import RigConfig
from runner.rig.interface import Rig
from scenarios.format.loading import ScenarioFile
from scenarios.format.step import Step

SUMMARY = "last_suite.json"

RigSource = Callable[[Attempt], Rig]


@contextmanager
def simulated_rigs(seed: int, fault: str | None) -> Iterator[RigSource]:
    from runner.rig.simulated.rig import SimulatedRig

    yield lambda attempt: SimulatedRig(seed + attempt.number - 1, fault)


@contextmanager
def live_rigs(config: RigConfig, settings: RunSettings) -> Iterator[RigSource]:
    from runner.rig.live.bench import LiveBench

    with LiveBench(config) as bench:
        if bench.left_by_dead_run:
            say(f"ended what a killed run left behind: {bench.left_by_dead_run}")
        game_films = settings.clips == "game"
        yield lambda attempt: bench.rig_for(
            needs_of(attempt.file.scenario, settings.out, game_films=game_films)
        )


@dataclass
class Suite:
    settings: RunSettings
    stop: Interruption = field(default_factory=Interruption)
    runs: list[tuple[Path, Verdict]] = field(default_factory=list)
    _first_build: Any = None

    def run(self, files: Sequence[ScenarioFile], repeat: int, rigs: RigSource) -> None:
        planned = [(file, number) for number in range(1, repeat + 1) for file in files]
        for place, (file, number) in enumerate(planned, 1):
            if self.stop.reason or any(verdict.changed_files for _, verdict in self.runs[-1:]):
                return
            self._run_one(Attempt(file, number, is_last=place == len(planned)), rigs)

    def _run_one(self, attempt: Attempt, rigs: RigSource) -> None:
        total = len(attempt.file.scenario.all_steps)

        def progress(now: float, number: int, step: Step) -> None:
            say(f"{spell_time(now):>8}  step {number:>{len(str(total))}}  {_gist(step)}", "dim")

        with closing(rigs(attempt)) as rig:
            say(f"{attempt.file.path}: {total} steps on the {rig.kind} rig", "bold")
            attempt = self._minding_rebuilds(attempt, rig)
            folder = play(attempt, rig, self.settings, progress, self.stop)
        verdict = judge_run(load_run(folder))
        self.runs.append((folder, verdict))
        show_verdict(verdict)
        say(f"report: {write_reports(verdict, folder)}")

    def _minding_rebuilds(self, attempt: Attempt, rig: Rig) -> Attempt:
        build = rig.describe().get("files", {})
        self._first_build = self._first_build or build
        rebuilt = [name for name in build if build[name] != self._first_build.get(name)]
        if not rebuilt:
            return attempt
        warning = f"rebuilt since the suite began: {', '.join(rebuilt)}"
        return Attempt(attempt.file, attempt.number, [warning], attempt.is_last)

    def write_summary(self, refused: Sequence[str], *, complete: bool) -> dict[str, Any]:
        verdicts = [verdict for _, verdict in self.runs]
        changed = sorted({name for verdict in verdicts for name in verdict.changed_files})
        saves = [v.evidence.digests["saves"] for v in verdicts if "saves" in v.evidence.digests]
        summary = {
            "ok": complete and not refused and all(verdict.ok for verdict in verdicts),
            "rig": verdicts[0].evidence.header.rig if verdicts else None,
            "runs": len(verdicts),
            "passed": sum(verdict.ok for verdict in verdicts),
            "failed": [f"{_name(v)}: {v.status}" for v in verdicts if not v.ok],
            "refused": refused,
            "saveFilesChecked": max((len(digests.before) for digests in saves), default=0),
            "saveFilesChanged": changed,
            "saveViolation": bool(changed),
            "reports": [str(folder / "report.md") for folder, _ in self.runs],
            "assisted": [
                _name(v) for v in verdicts if any(a.name == "hp_assist" for a in v.evidence.aids)
            ],
        }
        write_json(self.settings.out / SUMMARY, summary)
        return summary


def _name(verdict: Verdict) -> str:
    return f"{verdict.evidence.header.scenario}#{verdict.evidence.header.attempt}"


def _gist(step: Step) -> str:
    written = step.as_written()
    telling = ("note", "name", "as", "message", "expr", "route", "args", "role", "button")
    subject = next((written[key] for key in telling if key in written), "")
    seat = f" [seat {step.instance}]" if step.instance else ""
    return shorten(" ".join(f"{step.do}{seat} {subject}".split()), 90)
