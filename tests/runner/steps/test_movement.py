from scenarios.game.memory import FREEZE_MASK
from tests.runner.steps.scenes import (
    ROXAS,
    SORA,
    calls,
    holds,
    mishaps,
    passes,
    place,
    poke,
    read_json,
    results,
    spoil_tool,
    step,
    warned,
)


def test_walk_to_arrives_and_stores_each_seats_enemies_under_its_number(tmp_path):
    steps = [
        SORA,
        step("warp", world=5, room=6, btl=1),
        step("walk_to", x=-14, z=1200, radius=20),
        holds("dist(pos()[::2], (-14, 1200)) <= 20"),
        holds("saved['walk_to']['displacement'] > 350 and saved['walk_to']['start'][2] == 1600"),
        holds("[len(saved['walk_to']['samples'][n]['enemies'][0]) for n in (0, -1)] == [0, 5]"),
        step("walk_to", targetExpr="(1500, pos()[2])", until="pos()[0] > 400", as_="early"),
        holds("400 < saved['early']['end'][0] < 600"),
        step("walk_to", x=0, z=0, until="True", as_="never"),
        holds("'never' not in saved"),
    ]
    played = passes(steps, tmp_path)
    assert [result["ended"] for result in results(played, "walk_to")] == [
        "arrived",
        "until",
        "until",
    ]
    assert read_json(played.folder / "walk_to.json")["target"] == [-14, 1200]
    assert not (played.folder / "never.json").exists()


def test_a_walk_that_cannot_be_made_says_why(tmp_path):
    frozen = {"x": 500, "z": 0, "body": "self", "timeoutMs": 500}
    cases = [
        ([poke(FREEZE_MASK.offset, 1), step("walk_to", **frozen)], "pass", ""),
        ([holds("saved['walk_to']['displacement'] > 0")], "inconclusive", "walk ran out of time"),
        ([step("walk_to", x=0, z=0)], "inconclusive", "its own player is P_EX110"),
        ([step("walk_to", body="self", targetExpr="pos('P_EX110')")], "inconclusive", "(x, z)"),
    ]
    assert warned(mishaps([ROXAS], cases, tmp_path), "walk ran out of time, 539 units short")


def test_wander_takes_turns_and_repeats_for_one_seed(tmp_path):
    wander = step("wander", instances=[0, 1], seconds=12, seed=3)
    moved = holds("all(dist(pos(index=n), saved['from']) > 50 for n in (0, 1))")
    played = passes(
        [SORA, SORA, step("save", as_="from", expr="pos()"), wander, moved, wander], tmp_path
    )
    made = calls(played, "wander")
    assert made[: len(made) // 2] == made[len(made) // 2 :]
    holds_ms = [int(args[-1]) for args in made if args[0] == "player-input"]
    assert len(holds_ms) == 2 * results(played, "wander")[0]["moves"]
    assert 400 <= min(holds_ms) < max(holds_ms) <= 900
    assert ["player-press", "--button", "circle", "--duration-ms", "80"] in made


def test_input_press_and_place_reach_the_game(tmp_path):
    steps = [
        SORA,
        place(100, -200),
        holds("pos() == (100, 0, -200)"),
        step("input", ly=1, ms=500),
        holds("dist(pos(), (100, 0, -200)) > 150"),
        step("press", button="circle", ms=150, times=2, gapMs=900),
        holds("pos()[1] < 0"),
    ]
    assert len(calls(passes(steps, tmp_path), "press")) == 2


def test_input_that_the_rig_refuses_is_inconclusive(tmp_path, monkeypatch):
    spoil_tool(monkeypatch, "player-input")
    moves = [step("input", lx=1), step("wander"), step("walk_to", x=900, z=0)]
    cases = [([move], "inconclusive", "spoilt") for move in moves]
    assert mishaps([SORA], cases, tmp_path).report["cause"] == "harness"
