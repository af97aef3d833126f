"""Where the page leads: its suite's page, its scenario's history, and a crash's files."""

from collections.abc import Mapping
from typing import NamedTuple
from urllib.parse import quote

from judge.evidence.model import Evidence
from judge.report.data import SUITE_PAGE, linked_files


class PageLinks(NamedTuple):
    """Each is relative to the page, and empty if it would lead nowhere."""

    suite: str
    history: str
    crash_files: dict[str, str]  # by name


def as_url(path: str) -> str:
    return quote(path, errors="backslashreplace")


def history_anchor(scenario: str) -> str:
    return f"history-{as_url(scenario)}"


def page_links(evidence: Evidence, moved: Mapping[str, str]) -> PageLinks:
    """`moved` says where a page outside the run's folder finds each linked file."""
    urls = {name: as_url(moved.get(name, name)) for name in linked_files(evidence)}
    suite = urls.pop(SUITE_PAGE, "")
    return PageLinks(suite, suite and f"{suite}#{history_anchor(evidence.header.scenario)}", urls)
