"""report.md, for pasting into a ticket."""

import re
from collections.abc import Iterable, Iterator

from judge.comparison import telling
from judge.evidence.pcs import link_facts
from judge.measures import measures_of
from judge.report.console import SHOWN_PROBLEMS, entry_lines, label, shorten
from judge.report.provenance import SIMULATED, Rejudged, build_facts, not_shown
from judge.report.summary import circumstances, sentence, step_subject
from judge.verdict import Verdict

LONGEST_CELL = 160


def _text(text: object) -> str:
    """Escape users' text, so that Markdown shows it as written."""
    return re.sub(r"[\\`*_\[\]<>|#&~!@$]|:(?=//)", r"\\\g<0>", " ".join(str(text).split()))


def listed(title: str, items: Iterable[str]) -> list[str]:
    lines = [f"- {_text(shorten(item))}" for item in items]
    return [f"## {title}", "\n".join(lines)] if lines else []


def table(heads: str, rows: Iterable[Iterable[object]]) -> str:
    cells = (" | ".join(_text(shorten(str(cell), LONGEST_CELL)) for cell in row) for row in rows)
    rule = " | ".join("---" for _ in heads.split("|"))
    return "\n".join(f"| {line} |" for line in (heads, rule, *cells))


def _failures(verdict: Verdict) -> Iterator[str]:
    for entry in verdict.problems[:SHOWN_PROBLEMS]:
        shown = "\n".join(entry_lines(entry, verdict.evidence)).splitlines()
        yield "\n".join(f"    {line}" for line in shown)
    if (more := len(verdict.problems) - SHOWN_PROBLEMS) > 0:
        yield f"And {more} more in report.html."


def _steps(verdict: Verdict) -> list[str]:
    rows = [
        (number, step.called or step.do, finding.status, finding.message or step_subject(step))
        for number, step, _, finding, *_ in verdict.steps
    ]
    steps = table("# | Step | Status | About", rows)
    return [f"<details><summary>{len(rows)} steps</summary>", steps, "</details>"] if rows else []


def _differences(comparison: telling.Json | None) -> list[str]:
    if not comparison:
        return []
    lines = "\n".join(telling.text_lines(comparison)).splitlines()
    told = "\n".join(f"    {line}" for line in lines)
    return ["## What differs from good runs", _text(telling.summary(comparison)), told]


def report_markdown(
    verdict: Verdict, rejudged: Rejudged | None = None, comparison: telling.Json | None = None
) -> str:
    evidence, header = verdict.evidence, verdict.evidence.header
    blocks = [f"# {label(verdict)}: {_text(header.scenario or 'logs')}"]
    if rejudged:
        blocks.append(f"**{_text(rejudged)}**")
    if header.rig == "simulated":
        blocks.append(f"**{SIMULATED}**")
    blocks += [_text(f"{sentence(verdict)} {circumstances(evidence)}"), *_failures(verdict)]
    blocks += _differences(comparison)
    if verdict.checks:
        rows = ((c.name, c.finding.status, c.finding.message) for c in verdict.checks)
        blocks += ["## Checks", table("Check | Status | Finding", rows)]
    build = [
        f"{name}: {text}"
        for name, text in (*link_facts(verdict.evidence), *build_facts(header.build))
    ]
    blocks += listed("Measures", (f"{name}: {one}" for name, one in measures_of(verdict).items()))
    blocks += listed("Warnings", verdict.warnings)
    blocks += listed("Build", build or ["Not recorded."])
    blocks += listed("Not shown", (limit for limit in not_shown(verdict) if limit != SIMULATED))
    return "\n\n".join([*blocks, *_steps(verdict)]) + "\n"
