from xml.etree.ElementTree import fromstring, parse

import pytest

from judge.evidence.loading import load_run
from judge.report.junit import junit_xml
from judge.verdict import judge_run


def cases(*runs):
    return fromstring(junit_xml(runs).encode()).findall("testsuite/testcase")


@pytest.mark.parametrize(
    ("report", "tags"),
    [
        ({"status": "pass"}, []),
        ({"status": "fail"}, ["failure"]),
        ({"status": "inconclusive", "cause": "setup"}, ["error"]),
        ({"status": "crash"}, ["error"]),
        ({"status": "hang"}, ["error"]),
        ({"status": "crash", "asExpected": True}, []),
    ],
)
def test_each_status_has_its_element(report, tags):
    assert [child.tag for child in cases(report)[0]] == [*tags, "system-out"]


def test_any_text_gives_valid_xml():
    (case,) = cases({"status": "fail", "scenario": '"é<', "error": "\0\x1b]]>&\ud800\uffff"})
    assert case.get("name") == '"é< #1'
    assert case.find("failure").get("message") == r"\x00\x1b]]>&\ud800\uffff"


def test_a_runs_file_has_the_values_the_build_and_the_rig(failing):
    case = parse(failing.folder / "junit.xml").find("testsuite/testcase")
    assert case.get("name").startswith("[SIMULATED] ")
    assert "SAVE+0x34EE" in case.findtext("failure")
    assert "fault: form-row-write" in case.findtext("system-out")


def test_verdicts_and_reports_share_one_file(passing, failing):
    runs = [judge_run(load_run(passing.folder)), failing.report, {"status": "hang"}]
    suite = fromstring(junit_xml(runs).encode()).find("testsuite")
    assert [suite.get(key) for key in ("tests", "failures", "errors")] == ["3", "1", "1"]


def test_runs_of_one_name_stay_separate_cases():
    runs = [{"status": status, "scenario": "walk"} for status in ("fail", "pass", "pass")]
    assert [case.get("name") for case in cases(*runs)] == ["walk #1", "walk #1 (2)", "walk #1 (3)"]
