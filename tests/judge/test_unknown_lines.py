"""A verdict that depends on a line which the build cannot log is inconclusive, and no other."""

import pytest

from tests.judge.journals import Run
from tests.runner.playing import play

LOAD = "[warp] load complete serial=1 transition=0 room=02/14 door=0 map=1 btl=1 evt=1"
FORMATS = ["[warp] load complete serial=%u", "[lamp] %s epoch=%u", "turned on"]
SLIP = "log_count('[enemy-target] forwrd', 0)"
SLIPS = r"log_matches(r'\[enemy-target\] forwrd .*damage=(?P<d>\d+)', 0)"
LOADS = "log_count('[warp] load complete', 0)"


def run_in(folder, **top):
    return Run(folder, **top).log(0, LOAD).log(1, LOAD)


def status_of(run, expr, do="assert"):
    return run.step(do, expr=expr).judge()["status"]


@pytest.mark.parametrize(
    "expr",
    [
        f"{SLIP} == 0",
        f"{SLIP} == 6",
        f"{SLIP} < 500",
        f"2 <= {SLIP} <= 3",
        f"not {SLIP}",
        f"{SLIP} + {LOADS} == 1",
        f"{SLIP} == log_count('[enemy-target] forwrd', 1)",
        f"{SLIP} > 0 and log_count('[wrap] ', 0) > 0",
        f"{SLIP} == 0 and {LOADS} == 1",
        f"{SLIP} > 0 or {LOADS} == 7",
        f"(n := {SLIP}) >= 0 and n == 0",
        f"len({SLIPS}) >= 50",
        f"any(int(m['d']) == 77 for m in {SLIPS})",
        f"not any(m['d'] == '77' for m in {SLIPS})",
        f"all(int(m['d']) > 0 for m in {SLIPS})",
        f"{SLIPS}[-1]['d'] == '3'",
        "all(log_count('[enemy-target] ' + h) == 0 for h in ('forwrd', 'veto '))",
    ],
)
def test_an_assert_that_depends_on_a_slip_names_it_and_the_nearest_word(tmp_path, expr):
    report = run_in(tmp_path).step("assert", expr=expr).judge()
    assert report["status"] == "inconclusive"
    assert "`forwrd`" in report["error"]
    assert "the nearest is `forward`" in report["error"]


@pytest.mark.parametrize(
    ("expr", "status"),
    [
        (f"{SLIP} == 0 and {LOADS} == 7", "fail"),
        (f"{SLIP} > 0 and {LOADS} == 7", "fail"),
        (f"{SLIP} + {LOADS} == 0", "fail"),
        (f"{SLIP} > 0 or {LOADS} == 1", "pass"),
        (f"{SLIP} == 0 or {LOADS} == 1", "pass"),
        (f"{SLIP} + {LOADS} >= 1", "pass"),
        ("any(log_count(p) > 0 for p in ('[wrap] load', '[warp] load'))", "pass"),
        ("log_count('[enemy-target] forward ', 0) == 0", "pass"),
        ("log_count('[enemy-target] forward ', 0) > 0", "fail"),
    ],
)
def test_a_verdict_that_no_such_line_could_change_stands(tmp_path, expr, status):
    assert status_of(run_in(tmp_path), expr) == status


@pytest.mark.parametrize(
    ("expr", "status"),
    [
        ("saved['n']['loads'] == 1", "pass"),
        ("saved['n']['loads'] == 2", "fail"),
        ("saved['n']['slips'] == 0", "inconclusive"),
        ("saved['again'] == 3", "inconclusive"),
        ("len(saved['n']['heavy']) >= 3", "inconclusive"),
        ("not saved['n']['many']", "inconclusive"),
        ("saved['n']['either']", "pass"),
        (f"{SLIP} == saved['n']['slips']", "inconclusive"),
    ],
)
def test_a_save_only_warns_and_passes_its_doubt_on(tmp_path, expr, status):
    run = run_in(tmp_path)
    entries = (
        f"'loads': {LOADS}, 'slips': {SLIP}, 'heavy': [m for m in {SLIPS} if m['d'] == '77'], "
        f"'many': {SLIP} > 500, 'either': {SLIP} > 0 or {LOADS} > 0"
    )
    run.step("save", expr=f"{{{entries}}}", **{"as": "n"})
    run.step("save", expr="saved['n']['slips'] * 2", **{"as": "again"})
    report = run.step("assert", expr=expr).judge()
    assert (report["status"], report["steps"][2]["status"]) == (status, "pass")
    assert any("`forwrd`" in warning for warning in report["warnings"])


@pytest.mark.parametrize(
    ("expr", "status"),
    [
        ("log_count('[lamp] turned on epoch=') == 0", "pass"),
        ("log_count('[lamp] turned on epoch=') > 0", "fail"),
        ("log_count('[lamp] turned off') == 0", "inconclusive"),
        ("log_count('[enemy-target] forward ') == 0", "inconclusive"),
    ],
)
def test_the_recorded_formats_decide_in_place_of_the_documented_lines(tmp_path, expr, status):
    assert status_of(run_in(tmp_path).add("lines", formats=FORMATS), expr) == status


def test_a_line_that_any_seat_logged_is_known_with_its_fields(tmp_path):
    def judged(name, search):
        run = run_in(tmp_path / name).log(1, "[lamp] lit 3 times colour=red")
        return status_of(run, f"log_count('{search}', 0) == 0")

    assert judged("known", "[lamp] lit 4 times colour=blue") == "pass"
    assert judged("field", "[lamp] lit 4 times color=blue") == "inconclusive"


def test_a_line_declared_in_the_scenario_or_for_the_rig_is_known(tmp_path):
    expr = "log_count('[lamp] lit colour=red') > 0"
    assert status_of(run_in(tmp_path / "own", lines=["[lamp] lit"]), expr) == "fail"
    assert status_of(run_in(tmp_path / "rig").add("lines", declared=["[lamp]"]), expr) == "fail"


def test_a_runtimes_log_is_exempt(tmp_path):
    assert status_of(run_in(tmp_path), "'[Rntime] gone' not in runtime_log(0)") == "pass"


def wait_for(text):
    return {"do": "wait_until", "expr": f"log_count('{text}') > 0", "timeoutMs": 3000}


def test_a_wait_for_a_slip_is_warned_of_and_played_and_blames_nobody(tmp_path):
    played = play([{"do": "boot"}, wait_for("[wrap] load complete")], tmp_path, "--no-video")
    assert (played.code, played.report["status"]) == (4, "inconclusive")
    assert "`[wrap]`" in played.report["error"]
    assert "`[warp]`" in played.report["error"]
    assert "warning: " in played.output
    start, end = (
        r["t"] for r in played.journal if r["kind"] in ("start", "end") and r["step"] == 1
    )
    assert end - start >= 3


@pytest.mark.parametrize(
    ("step", "status"),
    [
        (wait_for("[travel] landed"), "inconclusive"),
        (wait_for("[lamp] lit"), "inconclusive"),
        (wait_for("[enemy-target] forward "), "fail"),
        ({"do": "assert", "expr": "log_count('[travel] landed') == 0"}, "pass"),
    ],
)
def test_a_line_that_the_simulator_does_not_model_fails_nothing(tmp_path, step, status):
    document = {"steps": [{"do": "launch"}, step], "lines": ["[lamp] lit"]}
    played = play(document, tmp_path, "--no-video")
    assert played.report["status"] == status
    assert ("the simulator does not model `[" in played.output) == (status != "fail")
