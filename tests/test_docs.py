"""The manual's examples run, and its links lead somewhere."""

import re
import runpy
import shutil
import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest

import controls.cli
import judge.cli
import runner.cli
from controls import try_run
from runner.rig.config_file import read_settings
from tests.needs import ROOT
from tests.runner.playing import call, play, rejudge

COMMANDS = {"runner": runner.cli.main, "judge": judge.cli.main, "controls": controls.cli.main}
PACKAGES = ("clips", "controls", "judge", "runner", "scenarios")


def examples(page, language):
    text = (ROOT / "docs" / page).read_text("utf-8")
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)


def example(page, language):
    return examples(page, language)[0]


def assert_shows(output, shown):
    """Each shown line is a line of the output, where `...` stands for any text."""
    for line in shown.splitlines():
        pattern = ".*".join(map(re.escape, line.split("...")))
        assert re.search(f"^{pattern}$", output, re.MULTILINE), f"{line}\nis not in\n{output}"


def in_this_process(command, *args):
    code, stdout, stderr = call(COMMANDS[command], *args)
    return code, stdout + stderr


def in_another_process(folder, *words):
    command = [sys.executable, "-m", *words]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    return done.returncode, done.stdout + done.stderr


def type_in(console, run=None, start=in_this_process):
    """Give each `$` command of a console example, and return their exit codes."""
    codes = []
    for typed in re.split(r"^\$ ", console, flags=re.MULTILINE)[1:]:
        command, _, shown = typed.partition("\n")
        code, output = start(*(run if word == "RUN" else word for word in command.split()))
        assert_shows(output, shown)
        codes.append(code)
    return codes


def test_the_tutorial_goes_as_it_says(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    scenario, stricter, unrecorded = examples("tutorial.md", "yaml")
    clean, broken, judged, unanswered = examples("tutorial.md", "console")
    file = Path("clone_hit.yaml")
    file.write_text(scenario, "utf-8")
    assert type_in(clean) + type_in(broken) == [0, 1]
    (run,) = Path("good").glob("*_1")
    assert try_run(run).missed == []
    logs = [word for log in sorted(run.glob("kh2coop*.log")) for word in ("--log", log)]
    assert rejudge(*logs)[1]["rig"] == "simulated"
    for last_line, console, code in ((stricter, judged, 0), (unrecorded, unanswered, 4)):
        file.write_text("".join([*scenario.splitlines(keepends=True)[:-1], last_line]), "utf-8")
        assert type_in(console, run) == [code]


def test_three_files_add_a_check_with_its_control(tmp_path):
    (tmp_path / "clone_hit.yaml").write_text(example("tutorial.md", "yaml"), "utf-8")
    run = play(tmp_path / "clone_hit.yaml", tmp_path, "--no-video").folder
    for package in PACKAGES:
        shutil.copytree(ROOT / package, tmp_path / package)
    page = (ROOT / "docs/development.md").read_text("utf-8")
    edits = re.findall(r"`(\S+\.py)`:\n\n```python\n(.*?)```", page, re.DOTALL)
    assert len(edits) == 3
    for name, code in edits:
        with (tmp_path / name).open("a", encoding="utf-8") as file:
            file.write(code)
    in_the_copy = partial(in_another_process, tmp_path)
    assert type_in(example("development.md", "console"), run, in_the_copy) == [0, 0]


def test_an_own_check_and_its_tests_go_as_their_pages_say(tmp_path, monkeypatch):
    """In other processes, since a check stays declared for the life of one."""
    check, renaming = examples("own-checks.md", "python")
    tests = examples("testing-checks.md", "python")
    host, friend = examples("own-checks.md", "text")
    files = {"lamp.py": check, "host.log": host, "friend.log": friend, "conftest.py": renaming}
    files |= {f"test_{number}.py": code for number, code in enumerate(tests)}
    for name, text in files.items():
        (tmp_path / name).write_text(text, "utf-8")
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    start = partial(in_another_process, tmp_path)
    assert type_in(example("own-checks.md", "console"), start=start) == [1]
    code, output = start("pytest", "--basetemp", "runs")
    assert code == 0, output
    assert len((check + tests[0]).splitlines()) < 40


@pytest.mark.parametrize(("page", "code"), [("asserts.md", 1), ("log-lines.md", 4)])
def test_an_example_that_should_not_pass_prints_what_its_page_shows(page, code, tmp_path):
    (tmp_path / "example.yaml").write_text(example(page, "yaml"), "utf-8")
    played = play(tmp_path / "example.yaml", tmp_path)
    assert played.code == code
    assert_shows(played.output, example(page, "text"))


def test_a_standing_rule_fails_the_example_until_it_is_waived(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    scenario, waiver = examples("standing-checks.md", "yaml")
    file = Path("to_axel.yaml")
    file.write_text(scenario, "utf-8")
    assert type_in(example("standing-checks.md", "console")) == [1]
    file.write_text(scenario + waiver, "utf-8")
    (run,) = Path("build/simulated").glob("*_1")
    code, output = in_this_process("judge", run, "--scenario", file)
    assert code == 0, output
    assert "(waived: released_only_after_every_ack" in output


def test_the_filming_example_leaves_both_clips(tmp_path):
    (tmp_path / "film.yaml").write_text(example("clips.md", "yaml"), "utf-8")
    played = play(tmp_path / "film.yaml", tmp_path)
    assert played.code == 0, played.output
    assert {clip.name for clip in played.folder.glob("*.mp4")} == {"walk_0.mp4", "walk_1.mp4"}


@pytest.mark.slow
def test_the_controls_example_prints_what_its_page_shows():
    assert type_in(example("controls.md", "console")) == [0]


@pytest.mark.parametrize(
    "page", ["game-updates.md", "live-rig.md", "log-lines.md", "standing-checks.md"]
)
def test_the_last_example_is_a_valid_rig_yaml(page, tmp_path):
    (tmp_path / "rig.yaml").write_text(examples(page, "yaml")[-1], "utf-8")
    assert read_settings(tmp_path / "rig.yaml")


def test_the_first_scenario_is_short_and_passes_its_two_checks(tmp_path):
    text = example("scenarios.md", "yaml")
    (tmp_path / "walk.yaml").write_text(text, "utf-8")
    played = play(tmp_path / "walk.yaml", tmp_path)
    assert len(text.splitlines()) < 25
    assert played.code == 0, played.output
    assert [check["status"] for check in played.report["checks"]] == ["pass", "pass"]


def test_the_generator_writes_a_scenario_that_passes(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.py").write_text(example("generators.md", "python"), "utf-8")
    runpy.run_path("mine.py")
    played = play(tmp_path / "clone_hits.json", tmp_path)
    assert played.code == 0, played.output
    assert [check["status"] for check in played.report["checks"]] == ["pass"] * 3


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_every_link_leads_somewhere():
    broken = []
    for page in [*ROOT.glob("*.md"), *(ROOT / "docs").glob("*.md")]:
        for file, anchor in re.findall(r"\]\(([^)#:]*)#?([^):]*)\)", page.read_text("utf-8")):
            target = page.parent / file if file else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.name}: {file}#{anchor}")
    assert broken == []


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text("utf-8")
    pages = (page.name for page in (ROOT / "docs").glob("*.md"))
    assert [name for name in pages if f"(docs/{name})" not in readme] == []


def test_the_lamp_is_checked_with_no_python(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("lamp.yaml").write_text(example("follows-never.md", "yaml"), "utf-8")
    Path("host.log").write_text("[lamp] sent seq=2 colour=red tickMs=2000\n", "utf-8")
    Path("friend.log").write_text("[lamp] applied seq=2 colour=blue tickMs=2040\n", "utf-8")
    assert type_in(example("follows-never.md", "console")) == [1]
