"""Both ledgers on synthetic logs. The catalogue's controls break each rule on simulated ones."""

from collections import defaultdict

import pytest

from judge.checks.ledgers.steps import judge_hp_ledger, judge_target_ledger
from judge.finding import Concluded
from judge.report.page.boss_hp import boss_charts
from judge.testing import (
    CLONE,
    FOE,
    FRIEND,
    HOST,
    SyntheticFight,
    finding_of,
    outcome,
    sound,
    standing_failures,
)
from judge.testing.synthetic_fight import COPY
from scenarios.format.checks import HpLedger, TargetLedger
from scenarios.format.steps.ledgers import (
    HpLedgerStep,
    MarkedPhase,
    MarkedRound,
    MarkedSpan,
    TargetLedgerStep,
)
from tests.judge.mutations import mutations

# The changes that do no harm: to a field that promises nothing, or to a line's place or count.
HARMLESS = {
    "ClaimSent": "end",
    "CopyBound": "doubled frame",
    "TakeOver": "doubled frame running updates skips noBrain cursor",
    "CopyCounters": "doubled reordered frame cursor",
    "EnemyScaled": "doubled frame mode hp",
    "RoomScaled": "doubled reordered mode mob boss",
}


def nothing(story):
    return story


def marked(inside, before=nothing, after=nothing, hp=449):
    """The story, and the marks `a` and `b` around what happens inside."""
    story = before(SyntheticFight(hp))
    saved = {"a": story.mark()}
    saved["b"] = inside(story).mark()
    return after(story).goes_on(4), saved


def hp_ledger(run, saved, **fields):
    return judge_hp_ledger(HpLedgerStep(81, ["a", "b"], **fields), run.evidence(), saved)


def told(finding):
    return f"{finding.cause or finding.status} {finding.rule}".strip()


def test_it_stores_the_boss_its_hp_and_each_loss():
    phase = MarkedPhase("a", "b", "all", host=True, friend=True, clone_zero=True)
    finding, ledger = hp_ledger(*marked(SyntheticFight.exchange), phases=[phase])
    hits = {"bossHitsOnHost": 1, "bossHitsOnFriend": 1, "bossHitsOnClone": 1}
    assert finding.holds
    assert ledger == {
        "pass": True,
        "problems": [],
        "objectId": 81,
        "bossActor": f"{FOE:X}",
        "boss": {"epoch": 4, "netId": 1, "hostActor": f"{FOE:X}", "friendActor": f"{COPY:X}"},
        "hp": {"start": 449, "settled": 440, "friendSettled": 440, "decrease": 9, "sum": 9},
        "counts": {"hostNativeHits": 1, "friendClaimsApplied": 1, **hits},
        "phases": [{"name": "all", "host": 1, "friend": 1, "decrease": 9, **hits}],
        "chain": [
            {"kind": "host", "before": 449, "after": 445, "line": 23, "seq": 2},
            {"kind": "friend", "before": 445, "after": 440, "line": 55, "seq": 1},
        ],
    }


def sampled_before_its_trace(story):
    story.hp -= 4
    story.goes_on(1).hp += 4
    return story.host_hits()


@pytest.mark.parametrize(
    "story",
    [
        {"before": SyntheticFight.host_hits},
        {"before": SyntheticFight.friend_hits},
        {"before": sampled_before_its_trace},
        {"after": SyntheticFight.friend_hits},
        {"hp": 7},
        {"hp": 11, "inside": lambda story: story.exchange().host_hits()},
        {"hp": 7, "inside": lambda story: story.exchange().goes_on(1).counters("retire")},
    ],
    ids=["hit", "claim", "late trace", "late claim", "last claim", "last hit", "retired"],
)
def test_a_sound_mod_passes_at_the_edges_of_the_window_and_of_the_bosss_hp(story):
    run, saved = marked(**{"inside": SyntheticFight.exchange, **story})
    assert told(hp_ledger(run, saved)[0]) == "pass"
    assert outcome(HpLedger(), run.bare()) == "pass"


def then(more):
    return marked(lambda story: more(story.exchange()))


def swapped(seat, old, new):
    run, saved = marked(SyntheticFight.exchange)
    return run.swap(seat, old, new), saved


def unanswered(*lines):
    return then(lambda story: story.friend_hits(applied=False).log(HOST, *lines))


def written_to(story):
    story.hp -= 30
    return story


REJECTED = "[hitclaim] reject epoch=4 seq=2 slot=1 connection=2 netId=1 objectId=81 damage=5 x=1"
DEALT = f"[apply] frame 9 op=1 amount=30 -> B_EX110@{FOE:X} status=0 hp 440 -> 410"


@pytest.mark.parametrize(
    ("story", "expected"),
    [
        (unanswered(), "fail no_claim_is_lost"),
        (unanswered(REJECTED), "pass"),
        (unanswered(*["[hitclaim] receive seq=1"] * 512), "evidence no_claim_is_lost"),
        (then(written_to), "fail hits_explain_every_loss"),
        (then(lambda s: written_to(s).log(HOST, DEALT)), "setup hits_explain_every_loss"),
        (then(lambda s: s.trace(HOST, CLONE, FOE, (440, 440), 5, action=1)), "pass"),
        (
            then(lambda s: s.trace(HOST, CLONE, FOE, (440, 440), 5)),
            "fail only_the_host_hits_natively",
        ),
        (then(lambda s: s.counters("retire")), "fail copy_has_no_brain"),
        (swapped(FRIEND, "syncDrop=1", "syncDrop=0"), "fail friend_hits_only_by_claim"),
        (swapped(FRIEND, "conflict=0", "conflict=1"), "fail copy_stays_bound"),
        (swapped(FRIEND, "[enemy-binding]", "[other]"), "evidence copy_stays_bound"),
        (swapped(FRIEND, "take-over", "release"), "evidence copy_has_no_brain"),
        (swapped(HOST, "nativeOk=1", "nativeOk=0"), "evidence claims_take_their_damage"),
        (swapped(HOST, "readMask=511", "readMask=255"), "evidence traces_are_whole"),
        (swapped(HOST, "[coop-difficulty]", "[other]"), "evidence boss_is_scaled_for_the_party"),
        (swapped(HOST, "[statehash] native", "[other]"), "evidence boss_has_one_life"),
        (marked(lambda s: s.counters().host_hits()), "evidence play_meets_each_phase"),
    ],
)
def test_only_what_the_mod_did_wrong_fails(story, expected):
    finding, ledger = hp_ledger(*story)
    assert told(finding) == expected
    assert (ledger["pass"], ledger["problems"][:1]) == (
        (True, []) if expected == "pass" else (False, [finding.message])
    )


def test_a_failure_names_the_hit_the_seat_and_the_lines():
    finding = finding_of(HpLedger(), then(lambda story: written_to(story).host_hits())[0].bare())
    assert finding.message == (
        "the host's boss went from 440 to 410 HP with no hit, "
        "between the friend's claim 1 (445 -> 440) and the host's hit 6 (410 -> 406)"
    )
    assert [(line.log, line.number) for line in finding.at] == [
        ("seat0.log", 56),
        ("seat0.log", 55),
    ]


def test_a_lost_claim_fails_on_bare_logs_by_their_ticks():
    assert outcome(HpLedger(), unanswered()[0].bare()) == "fail no_claim_is_lost"


@pytest.mark.parametrize("copies", [0, 2])
def test_a_trace_without_each_of_its_rows_once_is_missing_evidence(copies):
    for row in range(14):
        run, saved = marked(lambda story: story.host_hits().exchange())
        at = saved["a"][HOST] + row
        run.lines[HOST][at : at + 1] *= copies
        assert told(hp_ledger(run, saved)[0]) == "evidence traces_are_whole"


def test_each_change_to_a_line_about_the_boss_is_noticed_or_listed_here():
    whole, survivors = sound.boss_fight().evidence(), defaultdict(set)
    for mutation in mutations(whole):
        kind, change = mutation.name.split()
        if kind in (*HARMLESS, "ClaimApplied") and finding_of(HpLedger(), mutation.apply()).holds:
            survivors[kind].add(change)
    assert survivors == {kind: set(changes.split()) for kind, changes in HARMLESS.items()}


@pytest.mark.parametrize("marks", [{"b": 7}, {"b": [1, 2, 3]}, {"b": [-1, 0]}, {"b": [0, 0]}])
def test_a_value_that_is_no_mark_is_the_scenarios_mistake(marks):
    run, saved = marked(SyntheticFight.exchange)
    with pytest.raises(Concluded, match="mark") as raised:
        hp_ledger(run, saved | marks)
    assert raised.value.finding.cause == "harness"


def test_the_chart_marks_each_loss_by_who_dealt_it():
    (chart,) = boss_charts(then(written_to)[0].evidence())
    drops = [("host", 449, 445), ("friend", 445, 440), ("unexplained", 440, 410)]
    assert [drop[:3] for drop in chart.drops] == drops


def target_ledger(inside, seat=None, **fields):
    run, saved = marked(inside)
    saved["hp"] = hp_ledger(run, saved)[1]
    rounds = [] if seat is None else [MarkedRound("a", "b", "round", seat)]
    return judge_target_ledger(TargetLedgerStep(81, "hp", rounds, **fields), run.evidence(), saved)


def downed_by_the_hit(story):
    frame = story.chooses(HOST).frame
    down = f"[downed] gate intercept episode=1 actor=7FF612340000 frame={frame + 1} hp=5"
    return story.boss_hits(HOST, motion="0->54").log(HOST, down)


@pytest.mark.parametrize(
    ("inside", "kind"),
    [
        (lambda s: s.chooses(HOST).boss_hits(HOST), "damageMotion"),
        (lambda s: s.chooses(HOST).boss_hits(HOST, "0->77", "0.0->56.0"), "reaction"),
        (downed_by_the_hit, "downing"),
    ],
)
def test_a_round_stores_how_the_player_reacted(inside, kind):
    finding, ledger = target_ledger(inside, HOST)
    assert told(finding) == "pass"
    hit = {"seq": 1, "line": 8, "hp": [22, 16], "why": None, "kind": kind}
    entry = {"name": "round", "seat": 0, "choices": 1, "nativeHits": 1}
    assert ledger["rounds"] == [entry | {"qualified": [hit], "rejected": []}]


def tied_with_another_choice(story):
    story.chooses(FRIEND).goes_on(1).chooses(HOST).t -= 0.01
    return story.boss_hits(FRIEND)


def after_the_last_logged_choice(story):
    for _ in range(256):
        story.chooses(FRIEND)
    return story.boss_hits(FRIEND)


NO_HIT = "rounds_seat_is_hit_natively"


@pytest.mark.parametrize(
    ("inside", "expected"),
    [
        (SyntheticFight.exchange, "pass"),
        (lambda s: s.boss_hits(FRIEND), "evidence boss_makes_a_choice"),
        (lambda s: s.chooses(HOST).boss_hits(FRIEND), "fail rounds_seat_is_chosen"),
        (lambda s: s.chooses(HOST).boss_hits(FRIEND).chooses(FRIEND), f"fail {NO_HIT}"),
        (lambda s: s.chooses(FRIEND).boss_hits(FRIEND, "10->11"), f"fail {NO_HIT}"),
        (lambda s: s.chooses(FRIEND).boss_hits(FRIEND, "0->4294967295"), f"evidence {NO_HIT}"),
        (tied_with_another_choice, f"evidence {NO_HIT}"),
        (after_the_last_logged_choice, f"evidence {NO_HIT}"),
    ],
)
def test_the_friends_round(inside, expected):
    assert told(target_ledger(inside, FRIEND)[0]) == expected


def downs(while_friend_is_down):
    def inside(story):
        story.goes_down(HOST).chooses(FRIEND, valid=2).stands_up(HOST).goes_down(FRIEND)
        return while_friend_is_down(story).goes_on(1).stands_up(FRIEND).chooses(FRIEND)

    return inside


@pytest.mark.parametrize(
    ("inside", "expected"),
    [
        (downs(lambda s: s.chooses(HOST, valid=1)), "pass"),
        (downs(lambda s: s.chooses(FRIEND).chooses(HOST, valid=1)), "pass"),
        (downs(lambda s: s.goes_on(1).chooses(FRIEND)), "fail no_downed_seat_is_chosen"),
        (downs(lambda s: s.goes_on(1).chooses(HOST)), "fail downed_seat_is_no_candidate"),
        (downs(nothing), "evidence downed_seat_is_no_candidate"),
        (lambda s: s.goes_down(HOST).chooses(FRIEND, valid=2), "evidence each_seat_goes_down"),
    ],
)
def test_downs(inside, expected):
    assert told(target_ledger(inside, downs=MarkedSpan("a", "b"))[0]) == expected


def test_bare_logs_show_a_downed_seat_being_chosen():
    run, _ = marked(downs(lambda story: story.goes_on(1).chooses(FRIEND)))
    assert outcome(TargetLedger(), run.bare()) == "fail no_downed_seat_is_chosen"


def test_a_choice_that_is_no_candidate_fails_unasked():
    failures = standing_failures(sound.boss_fight().swap(HOST, "valid=3", "valid=1").bare())
    assert failures["target-ledger"].rule == "chosen_candidate_is_valid"
