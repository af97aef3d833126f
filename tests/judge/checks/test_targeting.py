import pytest

from judge.testing import CLONE, FOE, FRIEND, HOST, OWN, finding_of, mod_lines, outcome, sound
from scenarios.format.checks import TargetForward, TargetMirror

NO_ATTACK = "fail a_driven_attack_hurts_the_friend"
STOP = f"{mod_lines.TARGET} stop why=no-session searches=4 forwards=3 forwardFailed=0"
SPEND_HP_LINES = [mod_lines.hp_loss(FOE).replace("type=0", "type=4")] * 40


def mirror_hit_with(old, new):
    return sound.mirrored().swap(FRIEND, old, new, "[enemy-mirror]")


def protected(run):
    run.aid("protect", FRIEND)
    run.aids[0] = run.aids[0]._replace(t=0)
    return run


def with_hp_lines_spent(hp_after):
    run = (
        sound.targeted(1)
        .log(FRIEND, mod_lines.hp_loss(frame=9), *SPEND_HP_LINES)
        .sample(FRIEND, hp=19)
    )
    return run.log(FRIEND, mod_lines.mirror_hit()).sample(FRIEND, hp=hp_after)


@pytest.mark.parametrize(
    ("run", "expected"),
    [
        (sound.mirrored(), "pass"),
        (sound.mirrored().drop(FRIEND, "stats").bare(), "pass"),
        (sound.mirrored().log(HOST, mod_lines.forward(1)), "fail nothing_is_forwarded"),
        (
            sound.mirrored().log(HOST, mod_lines.target_stats(forwardFailed=1)),
            "fail nothing_is_forwarded",
        ),
        (
            sound.mirrored().log(
                HOST, mod_lines.target_stats(forwards=1), mod_lines.target_stats()
            ),
            "fail nothing_is_forwarded",
        ),
        (sound.mirrored().log(HOST, STOP), "fail nothing_is_forwarded"),
        (sound.mirrored().swap(HOST, "assign", "boss-target valid=3"), "pass"),
        (sound.mirrored().log(FRIEND, mod_lines.target_stats(vetoes=1)), "fail nothing_is_vetoed"),
        (
            sound.mirrored().log(FRIEND, mod_lines.remote_hit(1, refusal=7)),
            "fail no_remote_hit_arrives",
        ),
        (
            sound.mirrored().log(FRIEND, mod_lines.target_stats(ownerApplied=1)),
            "fail no_remote_hit_arrives",
        ),
        (sound.mirrored().drop(HOST, "assign"), "fail an_enemy_is_assigned_to_the_friend"),
        (
            sound.mirrored().drop(HOST, "assign").bare(),
            "evidence an_enemy_is_assigned_to_the_friend",
        ),
        (
            sound.mirrored().drop(HOST, "assign", "stats"),
            "setup an_enemy_is_assigned_to_the_friend",
        ),
        (mirror_hit_with("driven=1", "driven=0"), NO_ATTACK),
        (mirror_hit_with("setMotion=201", "setMotion=-1"), NO_ATTACK),
        (mirror_hit_with("setFrame=690", "setFrame=400"), NO_ATTACK),
        (mirror_hit_with("setFrame=690", "setFrame=701"), NO_ATTACK),
        (mirror_hit_with(f"@{OWN:X}", f"@{CLONE:X}"), NO_ATTACK),
        (sound.mirrored().drop(FRIEND, "[hp]"), NO_ATTACK),
        (
            sound.mirrored().log(FRIEND, mod_lines.dealt_hit().replace("frame 500", "frame 700")),
            NO_ATTACK,
        ),
        (with_hp_lines_spent(16), "pass"),
        (with_hp_lines_spent(19), "evidence a_driven_attack_hurts_the_friend"),
        (
            sound.mirrored().log(HOST, mod_lines.hp_loss(CLONE), mod_lines.target_stats()),
            "fail clone_takes_no_damage",
        ),
        (sound.mirrored().log(HOST, mod_lines.hp_loss(CLONE, 500), mod_lines.dealt_hit()), "pass"),
        (sound.mirrored().drop(HOST, "assign", "search-swap"), "setup targeting_is_on"),
        (protected(sound.targeted(1)), "setup friend_had_no_aid"),
        (
            protected(sound.targeted(1)).aid("protect", FRIEND, False).wait(9),
            "setup friend_had_no_aid",
        ),
        (sound.mirrored().aid("hp_assist", FRIEND), "setup friend_had_no_aid"),
    ],
)
def test_target_mirror(run, expected):
    assert outcome(TargetMirror(), run) == expected


def test_the_assigned_enemy_can_be_named():
    assert outcome(TargetMirror(object_id=302), sound.mirrored()) == "pass"
    assert outcome(TargetMirror(object_id=301), sound.mirrored()).startswith("fail an_enemy")


def test_a_forward_that_is_slow_to_arrive_is_a_warning():
    lost = finding_of(TargetForward(), sound.forwarded().log(HOST, mod_lines.forward(3)).wait(6))
    assert lost.holds
    assert "neither applied nor refused forward 3" in lost.warnings[0]
    assert not finding_of(
        TargetForward(), sound.forwarded().log(HOST, mod_lines.forward(3))
    ).warnings


def past_the_budgets(applied):
    run = sound.forwarded()
    for seq in range(3, 257):
        run.log(HOST, mod_lines.forward(seq)).log(FRIEND, mod_lines.remote_hit(seq))
    run.log(HOST, mod_lines.target_stats(searches=9, forwards=300))
    return run.log(FRIEND, mod_lines.target_stats(ownerApplied=applied, ownerRefused=1))


LOCAL_HIT = (mod_lines.hit("M_EX020", frame=800), mod_lines.hp_loss(frame=800))
LANDS_LATE = (mod_lines.hit("M_EX020", frame=800), mod_lines.hp_loss(frame=801))
VETOED = "local_hits_are_vetoed_once_covered"


def still_covered(**counts):
    return mod_lines.target_stats(ownerApplied=1, authorityHeld=1, heldMask=2, heldMode=0, **counts)


def after_the_veto(*losses):
    return sound.forwarded().insert(FRIEND, "veto frame", *losses)


@pytest.mark.parametrize(
    ("run", "expected"),
    [
        (sound.forwarded(), "pass"),
        (sound.forwarded().bare(), "pass"),
        (sound.forwarded().log(HOST, mod_lines.forward(3)), "pass"),
        (
            sound.forwarded().log(FRIEND, mod_lines.remote_hit(2)),
            "fail each_forward_is_applied_at_most_once",
        ),
        (
            sound.forwarded().log(FRIEND, mod_lines.target_stats(ownerApplied=2)),
            "fail each_forward_is_applied_at_most_once",
        ),
        (sound.forwarded().swap(HOST, "damage=3", "damage=4"), "fail applied_with_its_damage"),
        (sound.forwarded().swap(FRIEND, "native=19", "native=16"), "fail applied_with_its_damage"),
        (sound.forwarded().swap(HOST, "sent=1", "sent=0"), "fail only_forwards_are_applied"),
        (sound.forwarded().drop(HOST, "seq=2"), "fail only_forwards_are_applied"),
        (sound.forwarded().drop(HOST, "seq=2").bare(), "evidence only_forwards_are_applied"),
        (
            sound.forwarded().swap(FRIEND, "slotMask=2", "slotMask=4"),
            "fail vetoes_only_while_covered",
        ),
        (
            sound.forwarded().drop(FRIEND, "stats").swap(FRIEND, "refusal=0", "refusal=5"),
            "fail a_forward_is_applied",
        ),
        (sound.forwarded().log(FRIEND, *LOCAL_HIT, still_covered()), f"fail {VETOED}"),
        (
            sound.forwarded().log(FRIEND, *LOCAL_HIT),
            f"evidence {VETOED}",
        ),  # coverage may have lapsed
        (sound.forwarded().log(FRIEND, *LOCAL_HIT, mod_lines.remote_hit(3, refusal=7)), "pass"),
        (
            sound.forwarded().drop(FRIEND, "veto frame", "stats", "[hit] frame 700"),
            "evidence a_local_hit_is_vetoed",
        ),
        (
            sound.forwarded().log(FRIEND, *SPEND_HP_LINES),
            "evidence local_hits_are_vetoed_once_covered",
        ),
        (sound.forwarded().log(FRIEND, *LOCAL_HIT).bare(), f"evidence {VETOED}"),
        (sound.forwarded().log(FRIEND, *LOCAL_HIT, still_covered()).bare(), f"fail {VETOED}"),
        (
            sound.forwarded().log(FRIEND, *LOCAL_HIT, still_covered(vetoNoAuthority=1)).bare(),
            f"evidence {VETOED}",
        ),
        (sound.forwarded().log(FRIEND, *LANDS_LATE, still_covered()), f"fail {VETOED}"),
        (sound.forwarded().log(FRIEND, mod_lines.hp_loss(frame=800)), f"evidence {VETOED}"),
        (after_the_veto(mod_lines.hp_loss()), "pass"),
        (
            after_the_veto(mod_lines.hp_loss()).cut(FRIEND, "remote-hit seq=2").bare(),
            f"evidence {VETOED}",
        ),
        (
            after_the_veto(mod_lines.hp_loss(), mod_lines.hp_loss(frame=750)).bare(),
            f"fail {VETOED}",
        ),
        (
            sound.forwarded().drop(HOST, "search-swap", "assign", "stats").bare(),
            "evidence an_enemy_is_assigned_to_the_friend",
        ),
        (past_the_budgets(299), "pass"),
        (past_the_budgets(301), "evidence counters_agree_past_the_budgets"),
        (sound.mirrored(), "setup"),
    ],
)
def test_target_forward(run, expected):
    assert outcome(TargetForward(), run) == expected


def test_a_pass_that_rests_on_counters_says_so():
    assert "299 of 300" in finding_of(TargetForward(), past_the_budgets(299)).warnings[0]


def test_a_counter_counts_at_the_end_of_a_very_long_log():
    run = sound.mirrored()
    logs, name = run.data(), run.seats[HOST].log
    later = b"[other] line\n" * 60_000 + mod_lines.target_stats(forwards=1).encode() + b"\n"
    long = run.bare(logs | {name: logs[name] + later})
    assert outcome(TargetMirror(), long) == "fail nothing_is_forwarded"
