"""Run the commands in this process, as a user would, and read what they leave."""

import io
import json
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass
from pathlib import Path

import judge.cli
import runner.cli


def call(main, *args):
    """The exit code, stdout and stderr of a command."""
    out, err = io.StringIO(), io.StringIO()
    with redirect_stdout(out), redirect_stderr(err):
        try:
            code = main([str(arg) for arg in args])
        except SystemExit as exit_:
            code = exit_.code
    return code, out.getvalue(), err.getvalue()


@dataclass
class Played:
    code: int
    output: str
    folder: Path | None

    @property
    def report(self):
        return json.loads((self.folder / "report.json").read_bytes())

    @property
    def journal(self):
        lines = (self.folder / "journal.jsonl").read_bytes().splitlines()
        return [json.loads(line) for line in lines]

    def game_log(self, seat):
        return self.folder / f"kh2coop_inject_{self.report['instances'][seat]}.log"


def play(scenario, tmp_path, *flags):
    """Run a file, a document or a list of steps on the simulated rig."""
    if isinstance(scenario, list | dict):
        document = {"steps": scenario} if isinstance(scenario, list) else scenario
        scenario = tmp_path / "case.json"
        scenario.write_text(json.dumps(document), encoding="utf-8")
    out = tmp_path / "runs"
    before = set(out.glob("*/journal.jsonl"))
    code, stdout, stderr = call(
        runner.cli.main, scenario, "--rig", "simulated", "--out", out, *flags
    )
    new = sorted(set(out.glob("*/journal.jsonl")) - before)
    return Played(code, stdout + stderr, new[-1].parent if new else None)


def rejudge(*args):
    """The exit code and the report of `judge ... --json`."""
    code, stdout, stderr = call(judge.cli.main, *args, "--json")
    return code, json.loads(stdout) if stdout else stderr
