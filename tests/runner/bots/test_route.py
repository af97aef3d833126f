import pytest

from scenarios.game.memory import CUTSCENE, REACTION_COMMAND
from scenarios.game.places import TWILIGHT_THORN_ROOM
from tests.runner.bots.routes import TO_HALL, buttons, notes, pilot
from tests.runner.steps.scenes import (
    REVIVABLE,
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
    run,
    spoil_tool,
    step,
    wait,
)

INTO_WALL = step("walk", to=[5000, 0], timeoutSec=4)


def test_a_route_crosses_a_door_films_and_stops_where_it_says(tmp_path):
    legs = [
        INTO_WALL,
        *TO_HALL,
        step("wait_room", room=[2, 19]),
        step("capture", name="hall"),
        step("clip", name="look", clip=0.2),
        step("stop"),
        INTO_WALL,
    ]
    steps = [ROXAS, pilot(tmp_path, "way", *legs, fromStep=1), holds("room() == (2, 19)")]
    played = passes(steps, tmp_path, video=True)
    assert results(played, "pilot") == [{"exit": 0}]
    assert [row["number"] for row in notes(played, "way", "step")] == [1, 2, 3, 4, 5, 6]
    (door,) = read_json(played.folder / "way/doors.json")
    assert (door["from"], door["to"]) == ([2, 21], [2, 19]) and door["at"][1] < -700
    assert all(
        (played.folder / name).is_file() for name in ("way/hall.png", "way/look.mp4", "way.log")
    )


def test_keys_reach_the_pad_as_the_route_maps_them(tmp_path):
    legs = [
        step("hold", keys=["up", "right", "guard", "SHIFT"], ms=200),
        step("press", key="jump", times=2),
        step("press", key="cure"),
        step("react", code=9),
    ]
    keyed = pilot(tmp_path, "keys", *legs, top={"keys": {"jump": "E", "cure": "DOWN"}})
    in_event = [poke(CUTSCENE.offset, 1), pilot(tmp_path, "skip", step("skip"))]
    talk = pilot(tmp_path, "talk", step("dialog"), background=True)
    steps = [SORA, poke(REACTION_COMMAND.offset, 9, "u16"), keyed, *in_event, talk, wait(400)]
    steps += [poke(CUTSCENE.offset, 0), step("pilot_wait")]
    made = calls(passes(steps, tmp_path), "pilot")
    assert made[0][1:5] == ["--lx", "0.707", "--ly", "0.707"]
    assert buttons(made) == ["square,l1", "r2", "r2", "down", "triangle", "start", "cross", "cross"]
    assert ["player-input", "--lx", "0", "--ly", "-1", "--duration-ms", "150"] in made


def pressed_at(played, button):
    made = (r for r in played.journal if r["kind"] == "call" and button in r["args"])
    return [record["t"] - record["seconds"] for record in made]


def test_skip_waits_for_its_event_and_a_hold_of_no_keys_is_a_wait(tmp_path):
    legs = [step("hold", keys=[], ms=700), step("skip")]
    late = [pilot(tmp_path, "late", *legs, background=True), wait(3000), poke(CUTSCENE.offset, 1)]
    never = pilot(tmp_path, "never", step("skip", timeoutSec=2), externalEvidence=True)
    cases = [([*late, step("pilot_wait")], "pass", "")]
    cases += [([poke(CUTSCENE.offset, 0), never], "inconclusive", "(skip): it took over 2 s")]
    played = mishaps([SORA], cases, tmp_path)
    hold, skip = (row["t"] for row in notes(played, "late", "step"))
    assert skip - hold == pytest.approx(0.7, abs=0.05) and len(calls(played, "pilot")) == 3
    (start,), confirm = pressed_at(played, "start"), pressed_at(played, "cross")[-1]
    assert start >= hold + 3 and confirm - start > 1.2


def test_a_menu_is_answered_after_three_seconds_with_a_second_between_keys(tmp_path):
    door = step("door", to=[0, 0], room=[4, 10], menus={"10": ["lockon", "start"]})
    route = pilot(tmp_path, "menu", step("press", key="start", ms=150), door)
    played = passes([SORA, route], tmp_path)
    (opened, closed), (first,) = pressed_at(played, "start"), pressed_at(played, "r1")
    assert first - opened > 3 and closed - first > 1


def test_a_stale_reaction_is_not_taken_where_the_channel_can_tell(tmp_path):
    def react(name, code):
        leg = step("react", code=code, timeoutSec=4)
        return pilot(tmp_path, name, leg, externalEvidence=True)

    cases = [
        ([holds(f"peek({REACTION_COMMAND.offset}, 'u16') == 55")], "pass", ""),
        ([react("stale", 55)], "inconclusive", "(react): it took over 4 s"),
        ([poke(REACTION_COMMAND.offset, 9, "u16"), react("offered", 9)], "pass", ""),
    ]
    played = mishaps([step("boot", env=REVIVABLE)], cases, tmp_path)
    assert buttons(calls(played, "pilot")) == ["triangle"]


def test_each_way_of_getting_stuck_is_named(tmp_path):
    def stuck(name, words, *legs, **fields):
        return (
            [pilot(tmp_path, name, *legs, externalEvidence=True, **fields)],
            "inconclusive",
            words,
        )

    here = {"to": [0, 0], "room": [4, 10]}
    pause = step("press", key="start", ms=150)
    cases = [
        (
            [pilot(tmp_path, "wall", INTO_WALL)],
            "inconclusive",
            "route step 0 (walk): it took over 4 s",
        ),
        stuck("door", "(door)", step("door", to=[0, 0], room=[1, 1], timeoutSec=1)),
        stuck("react", "(react)", step("react", code=3, timeoutSec=1)),
        stuck("still", "nothing changed in 120 s", step("wait_room", room=[1, 1], timeoutSec=200)),
        stuck(
            "late",
            "the route took over 120 s",
            step("hold", keys=["up"], ms=130000, timeoutSec=200),
            seconds=0,
        ),
        (
            [step("save", as_="at", expr="pos()"), wait(500), holds("pos() == saved['at']")],
            "pass",
            "",
        ),
        (
            [pilot(tmp_path, "known", pause, step("door", menus={"10": ["start"]}, **here))],
            "pass",
            "",
        ),
        stuck("menu", "menu 10 stayed open for 15 s", pause, step("door", **here)),
        stuck("past", "fromStep is 1", step("stop"), fromStep=1),
        ([step("protect")], "inconclusive", "afterPilot"),
        (
            [step("protect", afterPilot=True), pilot(tmp_path, "safe", step("stop"))],
            "inconclusive",
            "protected",
        ),
    ]
    played = mishaps([SORA], cases, tmp_path)
    assert (played.folder / "wall/stuck.png").is_file()
    assert not (played.folder / "door/stuck.png").exists()


def test_allow_stuck_excuses_being_stuck_and_nothing_else(tmp_path, monkeypatch):
    spoil_tool(monkeypatch, "square")
    cases = [
        ([pilot(tmp_path, "wall", INTO_WALL, allowStuck=True)], "pass", ""),
        ([holds("pos()[0] > 4000")], "inconclusive", "pilot got stuck"),
        ([holds("False")], "fail", ""),
        (
            [pilot(tmp_path, "guard", step("press", key="guard"), allowStuck=True)],
            "inconclusive",
            "spoilt",
        ),
    ]
    assert results(mishaps([SORA], cases, tmp_path), "pilot")[0] == {"exit": 3}


def test_background_pilots_run_side_by_side_until_collected(tmp_path):
    across = step("walk", to=[1000, -1000])
    forever = step("hold", keys=["up"], ms=50000)
    both = [pilot(tmp_path, f"p{seat}", across, instance=seat, background=True) for seat in (0, 1)]
    held = pilot(tmp_path, "held", forever, background=True)
    released = [step("save", as_="at", expr="pos()"), wait(500), holds("pos() == saved['at']")]
    lost = pilot(tmp_path, "lost", INTO_WALL, background=True)
    cases = [
        (
            [
                *both,
                wait(1500),
                holds("pos(index=0)[0] > 0 and pos(index=1)[0] > 0"),
                step("pilot_wait"),
            ],
            "pass",
            "",
        ),
        (
            [place(0, 0), held, wait(300), step("pilot_wait", stop=True), wait(50), *released],
            "pass",
            "",
        ),
        ([lost, both[0]], "inconclusive", "earlier pilot"),
        ([step("protect", afterPilot=True)], "inconclusive", "pilot_wait first"),
        ([step("pilot_wait")], "inconclusive", "pilot got stuck"),
    ]
    waits = results(mishaps([SORA, SORA], cases, tmp_path), "pilot_wait")
    assert waits[:2] == [
        {"p0": {"exit": 0}, "p1": {"exit": 0}},
        {"held": {"exit": None, "stopped": True}},
    ]


def test_a_stuck_background_pilot_counts_though_nobody_collects_it(tmp_path):
    steps = [SORA, pilot(tmp_path, "lost", INTO_WALL, background=True), wait(6000), holds("False")]
    report = run(steps, tmp_path).report
    assert (report["status"], report["cause"]) == ("inconclusive", "setup")


def test_falling_through_twilight_thorns_floor_fails_the_run(tmp_path):
    def look_from(y):
        return [place(0, 0, y=y), pilot(tmp_path, "look", step("dialog", calmSec=0.2))]

    world, room = TWILIGHT_THORN_ROOM
    steps = [
        SORA,
        *look_from(1500),
        step("warp", world=world, room=room),
        *look_from(999),
        *look_from(1001),
    ]
    report = run(steps, tmp_path).report
    assert report["status"] == "fail"
    assert [fall["at"][1] for fall in report["thornFloor"]] == [1001]
