"""Fill the page's template, and inline its style and scripts."""

import base64
import hashlib
import json
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from judge.comparison import telling
from judge.evidence.model import seat_name
from judge.evidence.pcs import link_facts
from judge.measures import measures_of
from judge.report.console import shorten
from judge.report.page.boss_hp import boss_charts
from judge.report.page.findings import list_findings
from judge.report.page.footage import gather_footage
from judge.report.page.links import page_links
from judge.report.page.logs import embedded_logs
from judge.report.page.saves import save_comparisons
from judge.report.page.timeline import draw_timeline
from judge.report.pointers import spell_time
from judge.report.provenance import SIMULATED, Rejudged, build_facts, not_shown
from judge.report.summary import circumstances, counted, sentence
from judge.verdict import Verdict

AID_EFFECTS = {"protect": "put on team 0, where nothing can hit it", "hp_assist": "refilled"}
SOURCES = Path(__file__).parent
SCRIPTS = (
    "clock.js",
    "seats.js",
    "timeline.js",
    "log.js",
    "findings.js",
    "keys.js",
    "address.js",
    "main.js",
)


def _source(name: str) -> str:
    return (SOURCES / name).read_text(encoding="utf-8")


def style_sheet() -> Markup:
    """Colours for light and dark, type, cards, tables and status badges, for any of our pages."""
    return Markup(_source("base.css"))


@cache
def _templates() -> Environment:
    templates = Environment(
        loader=FileSystemLoader(SOURCES),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        optimized=False,  # a process fills them once, so compiling is most of their cost
    )
    templates.filters |= {
        "time": spell_time,
        "seat": seat_name,
        "counted": counted,
        "shorten": shorten,
        "place": telling.spell_place,
        "comparison_summary": telling.summary,
        "most_telling": telling.shown,
    }
    return templates


def report_html(
    verdict: Verdict,
    controls: Mapping[str, Any] | None,
    rejudged: Rejudged | None,
    media: Mapping[str, str],
    comparison: dict[str, Any] | None,
) -> str:
    evidence = verdict.evidence
    footage, findings = gather_footage(evidence, media), list_findings(verdict)
    timeline = draw_timeline(verdict)
    logs = embedded_logs(evidence, [*findings.cited_lines(), *telling.cited_lines(comparison)])
    data = {
        "seconds": timeline.seconds,
        "filmed": evidence.header.video,
        "clips": [clip._asdict() for clip in footage.clips],
        "captures": [still._asdict() for still in footage.captures],
        "hp": [seat.hp for seat in timeline.seats],
        "logs": logs,
    }
    script = "\n".join(['"use strict";', *map(_source, SCRIPTS)])
    page = _templates().get_template("report.html.jinja")
    return page.render(
        verdict=verdict,
        header=evidence.header,
        sentence=sentence(verdict),
        circumstances=circumstances(evidence),
        simulated=SIMULATED,
        rejudged=rejudged,
        findings=findings,
        footage=footage,
        links=page_links(evidence, media),
        timeline=timeline,
        logs=logs,
        saves=save_comparisons(evidence),
        bosses=boss_charts(evidence),
        measures=measures_of(verdict),
        aid_effects=AID_EFFECTS,
        controls=controls,
        comparison=comparison,
        build=[*link_facts(evidence), *build_facts(evidence.header.build)],
        not_shown=not_shown(verdict),
        style=style_sheet() + Markup(_source("report.css") + _source("differences.css")),
        script=Markup(script),
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        # With no "<" in it, nothing in the data can end its element.
        data=Markup(json.dumps(data, separators=(",", ":")).replace("<", "\\u003c")),
    )
