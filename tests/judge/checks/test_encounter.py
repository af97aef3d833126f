from dataclasses import replace

import pytest

from judge.evidence.scene import FormState
from judge.testing import CLONE, FOE, FRIEND, HOST, OWN, actor, mod_lines, outcome, scene, sound
from scenarios.format.checks import Bodies, CloneMotions, EncounterExit, OwnersRevived
from scenarios.game.objects import DUAL_WIELD, ROXAS
from scenarios.game.places import COMPUTER_ROOM, HALL

BACK = "arrived epoch=5"
EXIT = "[prologue] encounter exit at=02/15 evt=0: restoring the selected body 0x54"


def friend_sees(moment, change, sora=None):
    return sound.encounter(
        sora, lambda m, seat, seen: change(seen) if (m, seat) == (moment, FRIEND) else seen
    )


def without(name):
    def change(seen):
        gone = next(a for a in seen.actors if a["name"] == name)
        return replace(seen, actors=[a for a in seen.actors if a is not gone])

    return change


def plus(name):
    return lambda seen: replace(seen, actors=[*seen.actors, actor(name, FOE)])


def clone_form(*state):
    return lambda seen: replace(seen, forms={**seen.forms, CLONE: FormState(*state)})


@pytest.mark.parametrize("sora", [None, HOST, FRIEND])
@pytest.mark.parametrize("check", [Bodies(), OwnersRevived(), CloneMotions(), EncounterExit()])
def test_every_mix_of_profiles_passes(check, sora):
    assert outcome(check, sound.encounter(sora)) == "pass"


def test_logs_alone_pass_only_what_needs_no_actors():
    logs = sound.encounter(FRIEND).bare()
    found = [
        outcome(check(), logs) for check in (Bodies, OwnersRevived, CloneMotions, EncounterExit)
    ]
    assert found == ["evidence", "pass", "pass", "evidence"]


@pytest.mark.parametrize(
    ("run", "expected"),
    [
        (friend_sees("after", plus("B_EX110")), "pass"),
        (sound.encounter().drop(FRIEND, "born"), "fail one_bound_pair_for_each_load"),
        (
            sound.encounter().swap(FRIEND, "bound=1", "bound=0").bare(),
            "fail one_bound_pair_for_each_load",
        ),
        (sound.encounter().drop(HOST, "construction"), "fail one_bound_pair_for_each_load"),
        (
            sound.encounter().log(HOST, "[missing-party] site=tt20-137 refused"),
            "fail one_bound_pair_for_each_load",
        ),
        (
            sound.encounter().swap(HOST, "cloneObject=803", "cloneObject=90"),
            "fail born_as_selected",
        ),
        (sound.encounter(HOST).swap(HOST, "localKey=1 ", "localKey=14 "), "fail born_as_selected"),
        (sound.encounter().swap(HOST, "A278", "A000").bare(), "fail clone_has_its_own_status"),
        (friend_sees("after", plus("P_EX110")), "fail holds_just_the_due_bodies"),
        (
            friend_sees(
                "before", lambda _: scene(sound.AXEL_ROOM, DUAL_WIELD, DUAL_WIELD), sora=HOST
            ),
            "fail holds_just_the_due_bodies",
        ),
        (friend_sees("after", without("W_EX010_20"), HOST), "fail holds_just_their_keyblades"),
        (friend_sees("after", lambda seen: replace(seen, member0=90)), "fail plays_its_own_body"),
        (friend_sees("after", clone_form(0, 5)), "fail dual_wield_has_its_form"),
        (friend_sees("after", clone_form(10, 0)), "fail dual_wield_has_its_form"),
        (sound.encounter().log(HOST, "[prologue] off (flag)"), "setup"),
        (sound.admitted(), "evidence"),
    ],
)
def test_bodies(run, expected):
    assert outcome(Bodies(), run) == expected


def test_a_moment_in_the_wrong_room_is_a_bad_setup():
    assert outcome(Bodies("back"), sound.encounter()) == "setup"
    assert outcome(EncounterExit("hits"), sound.encounter()) == "setup"


def stored(**changes):
    run = sound.encounter()
    next(record for *_, record in run.steps if "stored" in record)["stored"]["owner_downs"] |= (
        changes
    )
    return run


ONE_OWNER = {"0": None, "1": {"kind": "forced", "seat": 1}}


@pytest.mark.parametrize(
    ("run", "expected"),
    [
        (stored(owners=ONE_OWNER), "fail step_recorded_the_down"),
        (stored(owners=ONE_OWNER, fullParty={"first": 1}), "setup no_wipe_cut_the_step_short"),
        (sound.encounter().drop(FRIEND, "gate intercept"), "fail went_down_and_stood_up"),
        (sound.encounter().drop(HOST, "revive returned"), "fail went_down_and_stood_up"),
        (sound.encounter().swap(HOST, "fault=0", "fault=1"), "fail revives_heal"),
        (sound.encounter().swap(HOST, "hp=5/22", "hp=1/22").bare(), "fail revives_heal"),
        (sound.encounter().swap(HOST, "sent=1", "sent=0"), "fail another_seat_asked_for_it"),
        (sound.admitted(), "evidence went_down_and_stood_up"),
    ],
)
def test_owner_downs(run, expected):
    assert outcome(OwnersRevived(), run) == expected


@pytest.mark.parametrize(
    ("check", "run", "expected"),
    [
        (CloneMotions(), sound.encounter().drop(FRIEND, "-> 151"), "fail plays_enough_motions"),
        (CloneMotions(at_least=2), sound.encounter().drop(FRIEND, "-> 151"), "pass"),
        (
            CloneMotions(),
            sound.encounter().swap(HOST, f"{CLONE:X}", f"{OWN:X}", "[puppet").bare(),
            "fail plays_enough_motions",
        ),
        (
            CloneMotions(),
            sound.encounter().cut(HOST, "-> 151").bare(),
            "evidence plays_enough_motions",
        ),
        (CloneMotions("hits"), sound.encounter(), "setup plays_enough_motions"),
        (CloneMotions(), sound.session(), "evidence"),
    ],
)
def test_clone_motions(check, run, expected):
    assert outcome(check, run) == expected


DOWN = "[downed] gate intercept mode=4 logical=1"
UP = "[downed] revive returned hp=5/22"


@pytest.mark.parametrize(
    ("before", "during", "blamed"),
    [([], [], "fail"), ([DOWN, UP], [], "fail"), ([DOWN], [], "setup"), ([], [DOWN, UP], "setup")],
)
def test_a_clone_is_not_blamed_for_the_stillness_of_a_downed_owner(before, during, blamed):
    run = sound.admitted().log(HOST, *before)
    with run.window("moves", [scene(sound.AXEL_ROOM, DUAL_WIELD, DUAL_WIELD)] * 2):
        run.log(HOST, *during).call(HOST, "player-input", "--ly", 1)
        run.call(HOST, "player-press", "circle").call(HOST, "player-press", "cross")
    assert outcome(CloneMotions("moves", [FRIEND]), run) == f"{blamed} plays_enough_motions"


@pytest.mark.parametrize(
    ("run", "expected"),
    [
        (
            friend_sees("back", lambda _: scene(COMPUTER_ROOM, ROXAS), FRIEND),
            "fail holds_just_the_due_bodies",
        ),
        (friend_sees("back", plus("W_EX010_10")), "fail holds_just_their_keyblades"),
        (
            sound.encounter(FRIEND).drop(FRIEND, "encounter exit"),
            "fail exit_is_logged_for_sora_alone",
        ),
        (sound.encounter(HOST).swap(HOST, "0x54", "0x5A"), "fail exit_is_logged_for_sora_alone"),
        (
            sound.encounter().insert(HOST, "continue-retry", EXIT),
            "fail exit_is_logged_for_sora_alone",
        ),
        (
            sound.encounter().insert(FRIEND, BACK, mod_lines.motion(2)).bare(),
            "fail old_clone_is_never_driven",
        ),
        (sound.encounter().insert(FRIEND, BACK, mod_lines.motion(2, FOE)), "pass"),
        (sound.enter(sound.encounter(), 6, HALL.location).log(HOST, mod_lines.motion(2)), "pass"),
        (sound.encounter().swap(HOST, "armed=0", "armed=1"), "fail continue_never_arms"),
        (sound.admitted(), "evidence came_back_from_axel"),
    ],
)
def test_encounter_exit(run, expected):
    assert outcome(EncounterExit(), run) == expected
