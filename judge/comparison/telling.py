"""A comparison as JSON and as text, for the terminal and the reports."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

from judge.comparison.good_runs import good_runs_beside, why_unfit
from judge.comparison.places import Difference, Place, Topic, time_of
from judge.comparison.ranking import differences
from judge.evidence.journal import MALFORMED
from judge.evidence.log import Line
from judge.report.console import shorten
from judge.report.summary import counted
from judge.verdict import Verdict

SHOWN = 10
SHOWN_RELATED = 3
LONGEST_QUOTE = 200

type Json = dict[str, Any]


def compare(verdict: Verdict, goods: Mapping[str, Verdict]) -> Json:
    """The object that `--against --json` prints. `goods` are by name, and the first is cited."""
    name, good = next(iter(goods.items()))

    def cited(place: Place, run: Verdict) -> Json:
        t = time_of(run.evidence, place)
        return place._asdict() | {"text": place.text[:2000], "t": t and round(t, 3)}

    def told(difference: Difference) -> Json:
        return {
            "seat": difference.seat,
            "message": difference.message,
            "topic": difference.topic,
            "here": cited(difference.here, verdict),
            "good": {"run": name} | cited(difference.good, good),
            "related": [told(each) for each in difference.related],
        }

    unfit = {name: why_unfit(each, verdict.evidence) for name, each in goods.items()}
    return {
        "against": list(goods),
        "warnings": [f"{name} {why}" for name, why in unfit.items() if why],
        "differences": [told(each) for each in differences(verdict, list(goods.values()))],
    }


def compare_with_runs_beside(verdict: Verdict) -> Json | None:
    with suppress(OSError, *MALFORMED):  # a damaged run needs its report all the same
        if verdict.evidence.logs and (goods := good_runs_beside(verdict.evidence)):
            return compare(verdict, goods)
    return None


def summary(comparison: Json) -> str:
    count, goods = len(comparison["differences"]), comparison["against"]
    found = f"{counted(count, 'difference')} from {counted(len(goods), 'good run')}."
    cited = f" The one cited is {goods[0]}." * bool(count)
    return found + cited + " Three would rule out more luck." * bool(count and len(goods) < 3)


def shown(comparison: Json) -> list[Json]:
    """The most telling differences, and those of the build, which are always last."""
    found = enumerate(comparison["differences"])
    return [each for index, each in found if index < SHOWN or each["topic"] == Topic.BUILD]


def cited_lines(comparison: Json | None) -> list[Line]:
    """The run's own lines that are shown."""
    places = (each["here"] for each in shown(comparison)) if comparison else ()
    return [Line(place["file"], place["line"], place["text"]) for place in places if place["line"]]


def spell_place(place: Json) -> str:
    where = f"{place['file']}:{place['line']}" if place["line"] else str(place["file"])
    return where if place["step"] is None else f"{where}, step {place['step']}"


def text_lines(comparison: Json) -> Iterator[str]:
    listed = shown(comparison)
    for number, each in enumerate(listed, 1):
        yield f"{number}. {shorten(each['message'])}"
        for side in ("here", "good"):
            quote = shorten(each[side]["text"], LONGEST_QUOTE)
            yield f"     {side}  {spell_place(each[side])}  {quote}"
        for other in each["related"][:SHOWN_RELATED]:
            yield f"     also  {shorten(other['message'], LONGEST_QUOTE)}"
        if (more := len(each["related"]) - SHOWN_RELATED) > 0:
            yield f"     and {more} more like it"
    if more := len(comparison["differences"]) - len(listed):
        yield f"... and {more} more, which `judge RUN --against GOOD --json` lists"
