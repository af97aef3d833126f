import pytest

from scenarios.format.checks import TargetForward, TargetMirror
from tests.judge.checks import stories as s
from tests.judge.checks.outcomes import judged, outcome
from tests.judge.synthetic import CLONE, FOE, FRIEND, HOST, OWN

NO_ATTACK = "fail a_driven_attack_hurts_the_friend"
STOP = f"{s.TARGET} stop why=no-session searches=4 forwards=3 forwardFailed=0"
SPEND_HP_LINES = [s.hp_loss(FOE).replace("type=0", "type=4")] * 40


def mirror_hit_with(old, new):
    return s.mirrored().swap(FRIEND, old, new, "[enemy-mirror]")


def protected(run):
    run.aid("protect", FRIEND)
    run.aids[0] = run.aids[0]._replace(t=0)
    return run


def with_hp_lines_spent(hp_after):
    run = s.targeted(1).log(FRIEND, s.hp_loss(frame=9), *SPEND_HP_LINES).sample(FRIEND, hp=19)
    return run.log(FRIEND, s.mirror_hit()).sample(FRIEND, hp=hp_after)


@pytest.mark.parametrize(
    ("run", "expected"),
    [
        (s.mirrored(), "pass"),
        (s.mirrored().drop(FRIEND, "stats").bare(), "pass"),
        (s.mirrored().log(HOST, s.forward(1)), "fail nothing_is_forwarded"),
        (s.mirrored().log(HOST, s.stats(forwardFailed=1)), "fail nothing_is_forwarded"),
        (s.mirrored().log(HOST, s.stats(forwards=1), s.stats()), "fail nothing_is_forwarded"),
        (s.mirrored().log(HOST, STOP), "fail nothing_is_forwarded"),
        (s.mirrored().swap(HOST, "assign", "boss-target"), "pass"),
        (s.mirrored().log(FRIEND, s.stats(vetoes=1)), "fail nothing_is_vetoed"),
        (s.mirrored().log(FRIEND, s.remote_hit(1, refusal=7)), "fail no_remote_hit_arrives"),
        (s.mirrored().log(FRIEND, s.stats(ownerApplied=1)), "fail no_remote_hit_arrives"),
        (s.mirrored().drop(HOST, "assign"), "fail an_enemy_is_assigned_to_the_friend"),
        (s.mirrored().drop(HOST, "assign").bare(), "evidence an_enemy_is_assigned_to_the_friend"),
        (s.mirrored().drop(HOST, "assign", "stats"), "setup an_enemy_is_assigned_to_the_friend"),
        (mirror_hit_with("driven=1", "driven=0"), NO_ATTACK),
        (mirror_hit_with("setMotion=201", "setMotion=-1"), NO_ATTACK),
        (mirror_hit_with("setFrame=690", "setFrame=400"), NO_ATTACK),
        (mirror_hit_with("setFrame=690", "setFrame=701"), NO_ATTACK),
        (mirror_hit_with(f"@{OWN:X}", f"@{CLONE:X}"), NO_ATTACK),
        (s.mirrored().drop(FRIEND, "[hp]"), NO_ATTACK),
        (s.mirrored().log(FRIEND, s.dealt().replace("frame 500", "frame 700")), NO_ATTACK),
        (with_hp_lines_spent(16), "pass"),
        (with_hp_lines_spent(19), "evidence a_driven_attack_hurts_the_friend"),
        (s.mirrored().log(HOST, s.hp_loss(CLONE), s.stats()), "fail clone_takes_no_damage"),
        (s.mirrored().log(HOST, s.hp_loss(CLONE, 500), s.dealt()), "pass"),
        (s.mirrored().drop(HOST, "assign", "search-swap"), "setup targeting_is_on"),
        (protected(s.targeted(1)), "setup friend_had_no_aid"),
        (protected(s.targeted(1)).aid("protect", FRIEND, False).wait(9), "setup friend_had_no_aid"),
        (s.mirrored().aid("hp_assist", FRIEND), "setup friend_had_no_aid"),
    ],
)
def test_target_mirror(run, expected):
    assert outcome(TargetMirror(), run) == expected


def test_the_assigned_enemy_can_be_named():
    assert outcome(TargetMirror(object_id=302), s.mirrored()) == "pass"
    assert outcome(TargetMirror(object_id=301), s.mirrored()).startswith("fail an_enemy")


def test_a_forward_that_is_slow_to_arrive_is_a_warning():
    lost = judged(TargetForward(), s.forwarded().log(HOST, s.forward(3)).wait(6))
    assert lost.holds
    assert "neither applied nor refused forward 3" in lost.warnings[0]
    assert not judged(TargetForward(), s.forwarded().log(HOST, s.forward(3))).warnings


def past_the_budgets(applied):
    run = s.forwarded()
    for seq in range(3, 257):
        run.log(HOST, s.forward(seq)).log(FRIEND, s.remote_hit(seq))
    run.log(HOST, s.stats(searches=9, forwards=300))
    return run.log(FRIEND, s.stats(ownerApplied=applied, ownerRefused=1))


LOCAL_HIT = (s.hit("M_EX020", frame=800), s.hp_loss(frame=800))
LANDS_LATE = (s.hit("M_EX020", frame=800), s.hp_loss(frame=801))
VETOED = "local_hits_are_vetoed_once_covered"


def still_covered(**counts):
    return s.stats(ownerApplied=1, authorityHeld=1, heldMask=2, heldMode=0, **counts)


def after_the_veto(*losses):
    return s.forwarded().insert(FRIEND, "veto frame", *losses)


@pytest.mark.parametrize(
    ("run", "expected"),
    [
        (s.forwarded(), "pass"),
        (s.forwarded().bare(), "pass"),
        (s.forwarded().log(HOST, s.forward(3)), "pass"),
        (s.forwarded().log(FRIEND, s.remote_hit(2)), "fail each_forward_is_applied_at_most_once"),
        (
            s.forwarded().log(FRIEND, s.stats(ownerApplied=2)),
            "fail each_forward_is_applied_at_most_once",
        ),
        (s.forwarded().swap(HOST, "damage=3", "damage=4"), "fail applied_with_its_damage"),
        (s.forwarded().swap(FRIEND, "native=19", "native=16"), "fail applied_with_its_damage"),
        (s.forwarded().swap(HOST, "sent=1", "sent=0"), "fail only_forwards_are_applied"),
        (s.forwarded().drop(HOST, "seq=2"), "fail only_forwards_are_applied"),
        (s.forwarded().drop(HOST, "seq=2").bare(), "evidence only_forwards_are_applied"),
        (
            s.forwarded().swap(FRIEND, "slotMask=2", "slotMask=4"),
            "fail vetoes_only_while_covered",
        ),
        (
            s.forwarded().drop(FRIEND, "stats").swap(FRIEND, "refusal=0", "refusal=5"),
            "fail a_forward_is_applied",
        ),
        (s.forwarded().log(FRIEND, *LOCAL_HIT, still_covered()), f"fail {VETOED}"),
        (s.forwarded().log(FRIEND, *LOCAL_HIT), f"evidence {VETOED}"),  # coverage may have lapsed
        (s.forwarded().log(FRIEND, *LOCAL_HIT, s.remote_hit(3, refusal=7)), "pass"),
        (
            s.forwarded().drop(FRIEND, "veto frame", "stats", "[hit] frame 700"),
            "evidence a_local_hit_is_vetoed",
        ),
        (s.forwarded().log(FRIEND, *SPEND_HP_LINES), "evidence local_hits_are_vetoed_once_covered"),
        (s.forwarded().log(FRIEND, *LOCAL_HIT).bare(), f"evidence {VETOED}"),
        (s.forwarded().log(FRIEND, *LOCAL_HIT, still_covered()).bare(), f"fail {VETOED}"),
        (
            s.forwarded().log(FRIEND, *LOCAL_HIT, still_covered(vetoNoAuthority=1)).bare(),
            f"evidence {VETOED}",
        ),
        (s.forwarded().log(FRIEND, *LANDS_LATE, still_covered()), f"fail {VETOED}"),
        (s.forwarded().log(FRIEND, s.hp_loss(frame=800)), f"evidence {VETOED}"),
        (after_the_veto(s.hp_loss()), "pass"),
        (
            after_the_veto(s.hp_loss()).cut(FRIEND, "remote-hit seq=2").bare(),
            f"evidence {VETOED}",
        ),
        (after_the_veto(s.hp_loss(), s.hp_loss(frame=750)).bare(), f"fail {VETOED}"),
        (
            s.forwarded().drop(HOST, "search-swap", "assign", "stats").bare(),
            "evidence an_enemy_is_assigned_to_the_friend",
        ),
        (past_the_budgets(299), "pass"),
        (past_the_budgets(301), "evidence counters_agree_past_the_budgets"),
        (s.mirrored(), "setup"),
    ],
)
def test_target_forward(run, expected):
    assert outcome(TargetForward(), run) == expected


def test_a_pass_that_rests_on_counters_says_so():
    assert "299 of 300" in judged(TargetForward(), past_the_budgets(299)).warnings[0]
