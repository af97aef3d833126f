from tests.runner.steps.scenes import (
    SORA,
    TO_SHADOWS,
    holds,
    mishaps,
    passes,
    read_json,
    results,
    spoil_tool,
    step,
    warned,
)

OPT_IN = {"testOnly": ["enemy_hp_write"]}
KILL_ONE = step(
    "kh2ctl",
    argsExpr="['hit', 'kill', '--victim', [e for e in enemies() if e['hp']][0]['address']]",
)


def test_enemies_are_hit_lowered_and_cleared(tmp_path):
    steps = [
        SORA,
        *TO_SHADOWS,
        step("hit_all", amount=3),
        holds("enemy_hps() == [('M_EX020', 17)] * 5"),
        *[KILL_ONE] * 4,
        step("test_enemy_hp", objectId=302, hp=2, as_="low"),
        holds("enemy_hps() == [('M_EX020', 2)] and saved['low']['before'] == [17, 20]"),
        step("hit_all", op="kill"),
        holds("enemy_hps() == []"),
        step("warp", world=2, room=19, btl=134),
        step("clear_host_enemies", emptyMs=1000),
    ]
    played = passes(steps, tmp_path, **OPT_IN)
    assert results(played, "hit_all") == [{"hit": 5}, {"hit": 1}]
    (cleared,) = results(played, "clear_host_enemies")
    assert (cleared["cleared"], cleared["hit"]) == (True, 6)  # the second wave too
    assert len(read_json(played.folder / "host_cleanup.json")["samples"]) == cleared["samples"]
    assert warned(played, "lowered M_EX020's HP from 17 to 2")


def test_what_cannot_be_done_to_enemies_is_no_pass(tmp_path, monkeypatch):
    spoil_tool(monkeypatch, "poke", "i32", reply='{"ok":true}')
    lower = {"objectId": 302, "hp": 5}
    cases = [
        ([step("test_enemy_hp", **lower)], "inconclusive", "5 living actors with objectId 302"),
        (
            [*[KILL_ONE] * 4, step("test_enemy_hp", objectId=302, hp=20)],
            "inconclusive",
            "not below",
        ),
        ([step("test_enemy_hp", **lower)], "inconclusive", "still has 20 HP after 3 writes"),
    ]
    mishaps([SORA, *TO_SHADOWS], cases, tmp_path, **OPT_IN)


def test_refused_hits_are_a_warning_and_clear_nothing(tmp_path, monkeypatch):
    spoil_tool(monkeypatch, "hit")
    cases = [
        ([step("hit_all")], "pass", ""),
        ([step("clear_host_enemies", timeoutMs=4000)], "inconclusive", "5 enemies are left"),
    ]
    played = mishaps([SORA, *TO_SHADOWS], cases, tmp_path)
    assert results(played, "hit_all") == [{"hit": 0}]
    assert warned(played, "refused 5 of 5 hits")
    assert read_json(played.folder / "host_cleanup.json")["cleared"] is False
