"""One run holds every assert below, so each is audited as a user's would be."""

import json

import pytest

from controls import try_run
from scenarios.format.loading import BUNDLED
from tests.runner.playing import play

LOADS = "log_count('[warp] load complete ')"
SERIALS = r"log_matches(r'load complete serial=(?P<n>\d+)')"
NO_LINES = r"log_matches(r'\[drop\] .*amount=(?P<n>\d+)')"
EMPTY_ALL = "all(a['hp'] > 0 for a in saved['nobody'])"
NONE_ALIVE = "not any(a['hp'] > 0 for a in actors() if a['name'] == 'B_EX110')"
SAVES = {
    "start": "pos()",
    "hp": "hp(0)",
    "loads": LOADS,
    "fixed": "3",
    "nobody": "[a for a in actors() if a['name'] == 'NOBODY']",
    "counts": f"{{'loads': {LOADS}, 'seats': 2}}",
    "either": "hp(0) > 0 or hp(1) > 0",
    "allWell": EMPTY_ALL,
    "seat0": "hp(0)",
    "seat1": "hp(1)",
}
SOUND = [
    "all(False for a in actors() if a['objectType'] == 3)",
    "room() == (5, 6)",
    "room()[0] in (2, 5)",
    "room() != (4, 26)",
    "room() not in [(4, 26), (2, 21)]",
    "location(0) == location(1)",
    "hp(0) > 0",
    "0 < hp(0) <= 99",
    "hp(0) != 7",
    "hp(0) <= saved['hp']",
    "hp(0) >= saved['hp'] - 50",
    "abs(hp(0) - hp(1)) < 500",
    "hp(0) > 0 or hp(1) > 0",
    "hp(0) > 0 or room(1) == (5, 6) or peek(0x9ABD48, 'u8') < 9",
    "not (hp(0) == 0 and hp(1) == 0)",
    "hp(0) + hp(1) > 3",
    "saved['either']",
    "all(row[7] < 9000 for row in saved['rec'].rows)",
    "saved['error']['ok'] and saved['error']['p95'] < 200",
    "saved['error']['ownerTravel'] > 50",
    "jitter_stats(saved['rec'], 0, 1, saved['error']['actor'])['pops'] == 0",
    "min(hp(i) for i in (0, 1)) < 90",
    "all(a['hp'] != 0 for a in saved['nobody'])",
    "not [a for a in actors() if a['name'] == 'B_EX110' and a['hp'] == 0]",
    "all('ok' in line for line in runtime_log(0).splitlines() if 'fatal' in line)",
    "max(hp(0), hp(1)) > 1",
    "any(saved['seat%d' % i] > 0 for i in (0, 1))",
    "any(a['hp'] > 0 for a in actors())",
    "all(a['hp'] <= a['maxHp'] for a in actors())",
    "not any(a['name'] == 'B_EX110' for a in actors())",
    "len([a for a in actors() if a['name'] == 'B_EX110']) == 0",
    "'B_EX110' not in [a['name'] for a in actors()]",
    "len(actors()) < 50",
    "len(actors()) > 1",
    "len(enemies()) <= 5",
    "enemy_hps(0) == enemy_hps(1)",
    "saved['nobody'] == []",
    "actor('P_EX100')",
    "actor('P_EX100') is not None",
    "me(0)['team'] == 0 if hp(0) else True",
    "dist(pos(), saved['start']) > 50",
    "dist(pos(), saved['start']) < 5000",
    "peek(0x9ABD48, 'u8') & 0x80 == 0",
    "int(peek(0x2A105D0, 'u64'), 16) != 0",
    "not exists('no/such/file')",
    "bridge(0)['localFramesPerSecond'] > 10",
    f"{LOADS} > 0",
    f"{LOADS} < 40",
    f"{LOADS} == saved['loads']",
    f"{LOADS} - saved['loads'] <= 3",
    f"{LOADS} + log_count('[warp] load complete ', 1) >= 1",
    f"{LOADS} > 0 or log_count('hook installed') > 0",
    "saved['counts']['loads'] >= 1",
    "log_count('[drop] ') == 0",
    "log_count('[drop] ', 0, 'walk') == 0",
    f"len({NO_LINES}) == 0",
    f"not {NO_LINES}",
    f"not any(int(m['n']) > 100 for m in {NO_LINES})",
    f"all(int(m['n']) < 100 for m in {NO_LINES})",
    f"all(int(m['n']) < 100 for m in {SERIALS})",
    f"{SERIALS}[-1]['n'] == '2'",
    f"len({{m['n'] for m in {SERIALS}}}) == len({SERIALS})",
    f"sorted(m['n'] for m in {SERIALS}) == [m['n'] for m in {SERIALS}]",
    r"not log_matches(r'(?m)^\[warp\] load.*\n\[crash\] (?:a|b)+$')",
    "'fatal' not in runtime_log(0)",
    "len(runtime_log(0)) > 0",
    "saved['late']['instances']['0']['diffs']['munny'] == []",
    "all(d['saveOffset'] == 0x2440 for d in saved['late']['instances']['0']['diffs']['munny'])",
    "saved['coop']['pass']",
    "saved['coop']['desync'] == []",
    "saved['state']['ok']",
    f"hp(0) > 0 and {EMPTY_ALL}",
    f"(hp(0) > 0 and {EMPTY_ALL}) == True",
    f"{EMPTY_ALL} == (hp(0) > 0)",
    "(hp(0) or True) != 7",
    "all(a['hp'] <= a['maxHp'] for a in actors()) is True",
    "all(a['hp'] != 0 for a in saved['nobody']) == True",
    "all(a['hp'] != 0 for i in (0, 1) for a in saved['nobody'])",
    f"all(int(m['n']) < 100 for m in {NO_LINES}) == True",
    "any(a['hp'] > 0 for a in saved['nobody']) == False",
    NONE_ALIVE,
    "hp(0) > 0 and len(actors()) >= 0",
]
VACUOUS = {
    "saved['counts']['seats'] == 2": "whatever is read",
    "not not (hp(0) > 0 or 1)": "constant",
    "not not (room()[0] == 4 or 5)": "constant",
    "not (hp(0) < 0 and False)": "constant",
    "hp(0) == hp(0)": "whatever is read",
    "saved['hp'] <= saved['hp']": "whatever is read",
    "hp(0) - hp(0) == 0": "whatever is read",
    "len(actors()) >= 0": "whatever is read",
    "0 <= len(enemies()) + len(actors())": "whatever is read",
    "len(actors()) > -1 and True": "whatever is read",
    f"{LOADS} >= 0": "whatever is read",
    f"{LOADS} >= saved['loads']": "whatever is read",
    f"{LOADS} - saved['loads'] >= 0": "whatever is read",
    "saved['loads'] >= 0": "whatever is read",
    "saved['counts']['loads'] != -1": "whatever is read",
    "peek(0x9ABD48, 'u8') < 256": "whatever is read",
    f"{SERIALS} is not None": "whatever is read",
    "all(len(actors(i)) >= 0 for i in (0, 1))": "whatever is read",
    "hp(0) > 5 or hp(0) <= 5": "opposite",
    "(hp(0) > 0, hp(1) > 0)": "never empty",
    "[hp(i) > 0 for i in (0, 1)]": "never empty",
    "(hp(0) > 1000 or True) == True": "constant",
    "any(a['hp'] > 0 for a in actors()) is not None": "whatever is read",
}
NOT_SHOWN = ["hp(0) == me(0)['hp']", "hp(0) * 31337 % 1000003 != 123456"]


@pytest.fixture(scope="module")
def audited(tmp_path_factory):
    """The results, and the step of each assert."""
    document = json.loads((BUNDLED / "net_enemy_target_mirror.json").read_bytes())
    placing = next(i for i, step in enumerate(document["steps"]) if step["do"] == "place")
    steps = document["steps"][:placing]
    steps += [{"do": "save", "as": name, "expr": expr} for name, expr in SAVES.items()]
    steps += [
        {"do": "progress_snapshot", "as": "early"},
        {"do": "open_window", "name": "walk"},
        {"do": "record", "as": "rec"},
        {"do": "input", "ly": 1, "ms": 2500},
        {"do": "record_stop", "as": "rec"},
        {"do": "save", "as": "error", "expr": "puppet_error(saved['rec'], 0, 1)"},
        {"do": "close_window", "name": "walk"},
        {"do": "progress_snapshot", "as": "late", "compare": "early"},
        {"do": "coop_verdict", "as": "coop", "require": False},
        {"do": "kh2ctl", "as": "state", "args": ["state"]},
        {"do": "assert", "expr": "hp(0) < 0", "skipIf": "hp(0) > 0"},
    ]
    steps += [
        {"do": "assert", "expr": expr, "mayBeEmpty": True}
        for expr in (*SOUND, *VACUOUS, *NOT_SHOWN)
    ]
    played = play(document | {"steps": steps}, tmp_path_factory.mktemp("audit"), "--no-video")
    assert played.code == 0, played.output
    return try_run(played.folder), {step.get("expr"): index for index, step in enumerate(steps)}


@pytest.mark.parametrize("expr", SOUND)
def test_a_sound_assert_is_turned_false(audited, expr):
    results, steps = audited
    assert steps[expr] in [t.step for t in results.controls if t.kind == "assert" and t.caught]


@pytest.mark.parametrize("expr", VACUOUS)
def test_an_assert_that_cannot_fail_is_vacuous_with_the_reason(audited, expr):
    results, _ = audited
    assert VACUOUS[expr] in {doubt.expr: doubt.why for doubt in results.vacuous}[expr]


def test_nothing_else_is_called_vacuous(audited):
    results, _ = audited
    assert {doubt.expr for doubt in results.vacuous} <= set(VACUOUS)
    assert not results.ok


def test_an_unbroken_or_skipped_assert_is_only_not_shown(audited):
    results, _ = audited
    assert [doubt.expr for doubt in results.not_shown] == ["hp(0) < 0", *NOT_SHOWN]


@pytest.mark.parametrize("expr", [f"hp(0) > 0 and {EMPTY_ALL}", NONE_ALIVE])
def test_a_sound_assert_that_went_over_nothing_gets_a_warning(audited, expr):
    results, steps = audited
    step = steps[expr]
    assert any(w.startswith(f"step {step}:") and "over nothing" in w for w in results.warnings)
