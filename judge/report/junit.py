"""junit.xml: a test case for each run. A fail is a failure; any other bad end is an error."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from judge.report.data import report_data
from judge.report.provenance import Rejudged, build_facts
from judge.status import Status
from judge.verdict import Verdict

Report = Mapping[str, Any]

NOT_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def junit_xml(runs: Iterable[Verdict | Report]) -> str:
    """One file for any number of verdicts, or of their report.json objects."""
    cases = [_case(report_data(run) if isinstance(run, Verdict) else run) for run in runs]
    _tell_apart(cases)
    totals = {
        "name": "twoseat",
        "tests": str(len(cases)),
        "failures": str(sum(case.find("failure") is not None for case in cases)),
        "errors": str(sum(case.find("error") is not None for case in cases)),
        "time": f"{sum(float(case.attrib['time']) for case in cases):.3f}",
    }
    root = Element("testsuites", totals)
    skipped = sum(case.find("skipped") is not None for case in cases)
    SubElement(root, "testsuite", totals, skipped=str(skipped)).extend(cases)
    indent(root)
    text = NOT_XML.sub(lambda found: ascii(found[0])[1:-1], tostring(root, encoding="unicode"))
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{text}\n'


def _tell_apart(cases: list[Element]) -> None:
    """Give each case its own name.

    CI servers merge equal names, and a pass could hide a fail.
    """
    seen = Counter[str]()
    for case in cases:
        name = case.attrib["name"]
        seen[name] += 1
        if seen[name] > 1:
            case.set("name", f"{name} ({seen[name]})")


def _case(report: Report) -> Element:
    rig, status = report.get("rig", "live"), str(report["status"])
    marks = "[SIMULATED] " * (rig == "simulated") + "[REJUDGED] " * ("rejudged" in report)
    marks += "[PARTIAL] " * bool(report.get("partial"))
    case = Element(
        "testcase",
        classname=f"twoseat.{rig}",
        name=f"{marks}{report.get('scenario') or 'logs'} #{report.get('attempt', 1)}",
        time=f"{report.get('seconds', 0):.3f}",
    )
    if report.get("runAgain"):
        SubElement(case, "skipped", message=f"{status}, and run again: {report.get('error')}")
    elif not report.get("asExpected", status == Status.PASS):
        kind = f"{status} ({report['cause']})" if report.get("cause") else status
        tag = "failure" if status == Status.FAIL else "error"
        problem = SubElement(case, tag, type=kind, message=str(report.get("error", status)))
        problem.text = "\n".join([problem.attrib["message"], *_values(report)])
    SubElement(case, "system-out").text = "\n".join(_account(report))
    return case


def _values(report: Report) -> Iterable[str]:
    checks = report.get("checks", ())
    steps = (step for step in report.get("steps", ()) if step.get("do") != "check")
    for part in (*steps, *checks):
        if part.get("status") != Status.PASS:
            yield from part.get("details", ())


def _account(report: Report) -> Iterable[str]:
    if "rejudged" in report:
        yield str(Rejudged(**report["rejudged"]))
    if report.get("asExpected"):
        yield f"{report['status']}, as its scenario expects"
    yield from (f"{label}: {text}" for label, text in build_facts(report.get("build", {})))
    for check in report.get("checks", ()):
        yield f"{check['status'].upper()} {check['name']}: {check['message']}"
    yield from (f"warning: {warning}" for warning in report.get("warnings", ()))
    yield from (f"not shown: {limit}" for limit in report.get("notShown", ()))
