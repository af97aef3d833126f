"""An assert that could not have failed is no pass, and one that could have stays a pass."""

import pytest

from tests.judge.journals import Run

SORA = {"name": "P_EX100", "address": "0x100", "status": "0x500", "objectType": 0}
DONALD = SORA | {"name": "P_EX020", "address": "0x200", "status": "0x600", "hp": 9}
NOBODY = "[a for a in actors() if a['name'] == 'NOBODY']"
EMPTY = "all(e['hp'] > 0 for e in enemies())"
DROPS = r"log_matches(r'\[drop\] .*amount=(?P<n>\d+)')"


def reads(hp=24):
    player = SORA | {"hp": hp, "maxHp": 24, "position": {"x": 0, "y": 0, "z": 0}}
    return [
        row
        for seat in (0, 1)
        for row in (
            ["actors", seat, "", [player, DONALD]],
            ["peek", seat, "0x2A105D0:u64", "0x100"],
            ["peek_at", seat, "0x500:i32", hp],
        )
    ]


@pytest.fixture
def run(tmp_path):
    return Run(tmp_path / "run").log(0, "[warp] started").log(1, "[warp] started")


def save(run, name, expr, hp=24, **fields):
    return run.step("save", reads(hp), expr=expr, **{"as": name}, **fields)


def verdict(run, expr, hp=24, do="assert", **fields):
    report = run.step(do, reads(hp), expr=expr, **fields).judge()
    return report["status"], report.get("error", "")


def with_saves(run):
    for name, expr in {"nobody": NOBODY, "well": EMPTY, "drops": DROPS, "three": "3"}.items():
        save(run, name, expr)
    return run


@pytest.mark.parametrize(
    "expr",
    [
        EMPTY,
        f"{EMPTY} == True",
        f"not {EMPTY}",
        f"hp() > 0 and {EMPTY}",
        f"not {DROPS} and {EMPTY}",
        "all([a['hp'] > 0 for a in saved['nobody']])",
        "all(map(lambda a: a['hp'] > 0, saved['nobody']))",
        "all(a['hp'] != 0 for a in actors() if a['name'] == 'NOBODY')",
        "all(all(e['hp'] > 0 for e in enemies(i)) for i in (0, 1))",
        "saved['well']",
    ],
)
def test_an_assert_that_rests_on_an_empty_all_is_inconclusive(run, expr):
    status, error = verdict(with_saves(run), expr)
    assert (status, "had no items" in error) == ("inconclusive", True)


@pytest.mark.parametrize("do", ["assert", "wait_until"])
@pytest.mark.parametrize(("allowed", "status"), [(True, "pass"), (False, "inconclusive")])
def test_may_be_empty_lets_an_empty_all_count(run, do, allowed, status):
    assert verdict(run, EMPTY, do=do, mayBeEmpty=allowed)[0] == status


@pytest.mark.parametrize(
    "expr",
    [
        "not any(e['hp'] > 0 for e in enemies())",
        "all(e['name'] != 'B_EX110' for e in enemies())",
        "all(e['name'] != 'B_EX110' or e['hp'] == 0 for e in enemies())",
        "all(False for a in saved['nobody'])",
        f"all(int(m['n']) < 9 for m in {DROPS})",
        "all(int(m['n']) < 9 for m in saved['drops'][1:])",
        f"all(all(m['n'] == '1' for m in rows) for rows in [{DROPS}])",
        f"(lambda rows: all(m['n'] == '1' for m in rows))({DROPS})",
        "all('ok' in line for line in runtime_log(0).splitlines())",
        f"{EMPTY} or hp() > 0",
        f"not enemies() or {EMPTY}",
        "all(a['hp'] > 0 for a in actors())",
        "hp() > saved['three']",
        "len(saved.get('nobody')) == 0",
    ],
)
def test_an_assert_that_could_have_failed_passes(run, expr):
    assert verdict(with_saves(run), expr) == ("pass", "")


def test_all_over_a_snapshots_differences_passes(run):
    observed = {"0": {"munny": {"saveOffset": 16, "hex": "00"}}}
    run.step("progress_snapshot", end={"observed": observed}, **{"as": "a"})
    run.step("progress_snapshot", end={"observed": observed}, compare="a", **{"as": "b"})
    expr = "all(d['after'] > 0 for d in saved['b']['instances']['0']['diffs']['munny'])"
    assert verdict(run, expr) == ("pass", "")


def test_an_empty_all_does_not_excuse_another_failure(run):
    assert verdict(run, f"{EMPTY} and hp() > 99")[0] == "fail"


def test_skip_if_may_be_a_constant_or_an_empty_all(run):
    run.step("assert", expr="False", skipIf="all([])")
    assert verdict(run, "hp() > 0") == ("pass", "")


@pytest.mark.parametrize("do", ["assert", "wait_until"])
@pytest.mark.parametrize(
    "expr", ["'hp(0) > 0'", "True", "saved['three'] == 3", "1 or hp()", "dist([0], [1]) == 1"]
)
def test_an_assert_that_reads_nothing_is_inconclusive(run, do, expr):
    status, error = verdict(with_saves(run), expr, do=do)
    assert (status, "reads nothing" in error) == ("inconclusive", True)


@pytest.mark.parametrize(
    ("expr", "status"),
    [
        ("hp() > 0", "inconclusive"),
        ("hp() < 0", "inconclusive"),
        ("log_count('[warp]') and hp(1)", "inconclusive"),
        ("pos('P_EX100') == pos(index=1)", "inconclusive"),
        ("hp(1) > 0", "pass"),
        ("hp(0) == hp(index=1)", "pass"),
    ],
)
def test_instance_does_not_choose_the_seat_of_an_expression(run, expr, status):
    found, error = verdict(run, expr, instance=1)
    assert (found, "reads seat 0" in error) == (status, status == "inconclusive")


def test_instance_on_a_save_matters_to_the_assert_that_uses_it(run):
    assert "reads seat 0" in verdict(save(run, "hp", "hp()", instance=1), "saved['hp'] > 0")[1]


@pytest.mark.parametrize(
    ("expr", "said"),
    [
        ("pos(0)", "is text, not 0; for a seat, write index=0"),
        ("all(actor(i) for i in (1, 0))", "write index=1"),
        ("pos('friend')", "is a seat, not an actor's name"),
        ("actor('1')", "is a seat, not an actor's name"),
        ("log_count(1) == 0", "is text, not 1"),
        ("downed_wave_order(1, 0)", "the marker of"),
        ("enemy_clear('far')", "is a number"),
    ],
)
def test_an_argument_of_the_wrong_kind_is_not_the_mods_fault(run, expr, said):
    status, error = verdict(run, expr)
    assert (status, said in error) == ("inconclusive", True)


def aided(run, aid, first, seat=0, hp=24):
    save(run, "before", first, hp)
    return run.add("aid", name=aid, seat=seat, on=True)


@pytest.mark.parametrize("aid", ["protect", "hp_assist"])
@pytest.mark.parametrize(
    ("first", "expr"),
    [
        ("hp(0)", "hp(0) == saved['before']"),
        ("hp(0)", "saved['before'] - me(0)['hp'] <= 0"),
        ("hp(0)", "hp(0) == saved['before'] == hp(1)"),
        ("actors(0)[0]['hp']", "actors(0)[0]['hp'] >= saved['before']"),
        ("[hp(0), hp(1)]", "[hp(0), hp(1)] == saved['before']"),
        ("me(0)", "peek_at(saved['before']['status'], 'i32') == saved['before']['hp']"),
    ],
)
def test_no_hp_lost_under_an_aid_is_inconclusive(run, aid, first, expr):
    status, error = verdict(aided(run, aid, first), expr)
    assert (status, "the host's HP at steps 2 and 3" in error) == ("inconclusive", True)


def test_both_reads_may_be_saved(run):
    save(aided(run, "protect", "hp(0)"), "after", "hp(0)")
    assert verdict(run, "saved['after'] == saved['before']")[0] == "inconclusive"


def test_a_refill_is_no_failure(run):
    aided(run, "hp_assist", "hp(0)", hp=5)
    assert verdict(run, "hp(0) == saved['before']")[0] == "inconclusive"


@pytest.mark.parametrize(
    ("first", "expr", "hp", "status"),
    [
        ("hp(1)", "hp(1) == saved['before']", 24, "pass"),
        ("hp(0)", "hp(0) > 0 and saved['before'] > 0", 24, "pass"),
        ("hp(0)", "hp(0) == saved['before'] - 5", 19, "pass"),
        ("hp(0)", "hp(0) < saved['before']", 19, "pass"),
        ("pos()", "pos() == saved['before'] and hp(0) == hp(1)", 24, "pass"),
        ("actor('P_EX020')['hp']", "actor('P_EX020')['hp'] == saved['before']", 24, "pass"),
        ("hp(0)", "hp(0) == saved['before']", 19, "fail"),
    ],
)
def test_an_aid_leaves_other_asserts_alone(run, first, expr, hp, status):
    assert verdict(aided(run, "protect", first), expr, hp)[0] == status


def test_an_aid_outside_the_two_reads_does_not_matter(run):
    for on in (True, False):
        run.add("aid", name="hp_assist", seat=0, on=on)
    save(save(run, "before", "hp(0)"), "after", "hp(0)").add("aid", name="protect", seat=0, on=True)
    assert verdict(run, "saved['after'] == saved['before']") == ("pass", "")


@pytest.mark.parametrize(
    ("expr", "said"),
    [
        ("hp() > 0 or True", "is true whatever it reads"),
        ("hp() == 3 or 4", "is true whatever it reads"),
        ("hp() > 0 and (hp() == 3 or 'no damage')", "is true whatever it reads"),
        ("f'{hp()} == 3'", "is true whatever it reads"),
        ("(hp(), 1) != '04/0A'", "one is text, and one a list"),
        ("(hp(), 1) == '04/0A'", "one is text, and one a list"),
        ("log_count('[warp]  started') == 0", "the log has '[warp] started'"),
        ("log_count('[warp]started') > 0", "the log has '[warp] started'"),
        ("(hp() or 1) == 24", ""),
        ("hp() == 3 or hp() == 24", ""),
    ],
)
def test_a_slip_of_the_pen_neither_passes_nor_fails(run, expr, said):
    status, error = verdict(run, expr)
    assert status == ("inconclusive" if said else "pass")
    assert said in error
