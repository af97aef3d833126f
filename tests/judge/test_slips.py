import pytest

from tests.judge.journals import Run

READS = [["room", 0, "", [4, 1]], ["peek", 0, "0x10:u64", "0x0"]]
LAST_HP = r"log_matches(r'\[hp\] now=(?P<hp>\d+)')[-1]['hp']"


@pytest.fixture
def run(tmp_path):
    return Run(tmp_path / "run").log(0, "[hp] now=0").log(1, "started")


@pytest.mark.parametrize(
    ("expr", "said"),
    [
        ("room() == [4, 1]", "(4, 1) differs from [4, 1] only in type"),
        ("room() != [4, 1]", "only in type"),
        ("room() not in [[2, 2], [4, 1]]", "only in type"),
        ("[room()] == [[4, 1]]", "only in type"),
        (f"{LAST_HP} != 0", "'0' differs from 0 only in type"),
        ("'0x1F' != 31", "only in type"),
        ("room() == [4, 1] and hp() > 0", "only in type"),
        ("peek(16, 'u64')", "'0x0' counts as true"),
        ("not any([peek(16, 'u64')])", "'0x0' counts as true"),
        ("[part > 2 for part in room()]", "[True, False]; put all() or any()"),
        ("[part > 2 for part in room()] and True", "[True, False] counts as true"),
        ("not [part > 9 for part in room()]", "[False, False] counts as true"),
        ("all([part > n for part in room()] for n in (0, 2))", "[True, False] counts as true"),
        ("not log_matches('[hp] ' + 'now')", "a set of characters"),
        (r"not log_count(r'\[hp\] ' + 'now')", "plain text"),
    ],
)
def test_a_slip_that_decides_an_assert_is_inconclusive(run, expr, said):
    report = run.step("assert", READS, expr=expr).judge()
    assert (report["status"], report["cause"]) == ("inconclusive", "harness")
    assert said in report["error"]


@pytest.mark.parametrize(
    ("expr", "status"),
    [
        (f"{LAST_HP} == 0 or {LAST_HP} == '0'", "pass"),
        (f"{LAST_HP} in (0, '0')", "pass"),
        ("room() != [4, 26]", "pass"),
        ("room() == [4, 26]", "fail"),
        ("room() == [4, 1] and False", "fail"),
        (f"{LAST_HP} != '00'", "pass"),
        ("peek(16, 'u64') == '0x0' and not int(peek(16, 'u64'), 16)", "pass"),
        ("peek(16, 'u64') and peek(16, 'u64') != '0x0'", "fail"),
        ("[part > 0 for part in room()]", "pass"),
        ("any([part > 2 for part in room()] or [False])", "pass"),
        ("(tests := [part > 2 for part in room()]) and any(tests)", "pass"),
        ("[part > 2 for part in room()] and False", "fail"),
        ("[part - 1 for part in room()]", "pass"),
        ("log_matches('now=[0-9]') and log_count('[hp] now')", "pass"),
    ],
)
def test_what_holds_either_way_keeps_its_verdict(run, expr, status):
    assert run.step("assert", READS, expr=expr).judge()["status"] == status


def test_a_slip_is_followed_through_saved(run):
    run.step("save", READS, **{"as": "left"}, expr="room() != [4, 1]")
    report = run.step("assert", expr="saved['left']").judge()
    assert report["status"] == "inconclusive"
    assert "only in type" in report["error"]


@pytest.mark.parametrize(("setup", "status"), [(True, "inconclusive"), (False, "pass")])
def test_a_run_needs_one_test_that_is_neither_skipped_nor_setup(run, setup, status):
    run.step("assert", expr="log_count('[hp]')", setup=setup)
    assert run.step("assert", expr="False", skipIf="True").judge()["status"] == status
