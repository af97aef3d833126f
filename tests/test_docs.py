"""The manual's examples run, and its links lead somewhere."""

import re
import runpy

from tests.needs import ROOT
from tests.runner.playing import play


def example(page, language):
    text = (ROOT / "docs" / page).read_text("utf-8")
    return re.search(rf"```{language}\n(.*?)```", text, re.DOTALL)[1]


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
    for page in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]:
        for file, anchor in re.findall(r"\]\(([^)#:]*)#?([^):]*)\)", page.read_text("utf-8")):
            target = page.parent / file if file else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.name}: {file}#{anchor}")
    assert broken == []
