"""Every run and every set of bare logs is held to the promises whose subject it shows."""

from dataclasses import replace

import pytest

from judge.report.console import headline
from judge.report.data import report_data
from judge.testing import CLONE, FRIEND, HOST, OWN, RELAY, SyntheticRun, mod_lines, sound
from judge.verdict import judge_run
from scenarios.format.checks import Admission, Coop
from scenarios.format.steps.control import Kh2ctl
from scenarios.format.steps.games import Crash, Runtime, RuntimeStop, Warp
from scenarios.format.waiver import Waiver
from scenarios.game.places import COMPUTER_ROOM, HALL
from scenarios.game.switches import COMBAT_ADMISSION

WITHHELD = f"{mod_lines.BARRIER} client ack withheld epoch=7 (KH2COOP_COMBAT_ADMISSION_ACK=0)"


def judged(run, *names):
    return judge_run(run.bare(), names)


def held_again(run):
    sound.enter(sound.enter(sound.take_continue(run), 5, COMPUTER_ROOM), 6, HALL.location)
    return sound.hold(run, 2, 7)


def second_hold_ends(run, outcome, elapsed=2000):
    for head in ("decided", "released failed-barrier native-fallback"):
        run.log(HOST, mod_lines.lease(head, 2, 7, outcome=outcome, elapsedMs=elapsed))
    return run


def then_a_seat_leaves(run):
    return second_hold_ends(held_again(run), "seat-left")


def then_times_out(run, elapsed=15016):
    run = held_again(run).log(FRIEND, mod_lines.arrival(FRIEND, 7, sound.AXEL_ROOM), WITHHELD)
    return second_hold_ends(run, "deadline", elapsed)


def then_admits(run):
    return sound.admit(held_again(run), 2, 7)


def then_enters_unheld(run):
    won = "[mission-mirror] host end trap=mission_complete arg=0"
    return sound.enter(sound.enter(run, 6, HALL.location).log(HOST, won), 7, sound.AXEL_ROOM)


def deadline_with_an_ack(before=None, after=None):
    """`before` and `after` are the host's answers to it, on either side of the deadline."""

    def answer(result):
        ack = f"{mod_lines.BARRIER} ack slot=1 epoch=4 result={result} incarnation=1 missingSeats=2"
        return [ack] if result else []

    queued = f"{mod_lines.BARRIER} client ack queued epoch=4 seq=1 room=02/14 btl=137"
    run = sound.hold(sound.session()).log(
        FRIEND, mod_lines.arrival(FRIEND, 4, sound.AXEL_ROOM), queued
    )
    return sound.ended("deadline", 15016, run.log(HOST, *answer(before))).log(HOST, *answer(after))


def waiving(run, *rules):
    evidence = run.evidence()
    waive = [Waiver(rule, "a known bug") for rule in rules]
    return replace(evidence, scenario=replace(evidence.scenario, waive=waive))


def unowned(run):
    return run.swap(HOST, "owned=18", "owned=0").swap(HOST, "=0000001B", "=00000003")


def desync(fields, peer="peer1"):
    return f"[SessionHost] Desync: {peer} fields={fields} epoch=4"


def playing_on(run, seconds):
    """Both logs go on, with nothing but their counters."""
    for frame in range(1200, 1200 + seconds * 60, 300):
        later = f"frame={frame}"
        run.log(HOST, mod_lines.target_stats(searches=4).replace("frame=900", later))
        run.log(
            FRIEND, mod_lines.target_stats(vetoes=1, ownerApplied=1).replace("frame=900", later)
        )
    return run


def unanswered(*before):
    advertised = f"{mod_lines.TARGET} authority frame=300 seq=2 slotMask=2 mode=0 sent=1"
    return (
        sound.forwarded()
        .insert(HOST, "assign", advertised)
        .log(HOST, *before, mod_lines.forward(3))
    )


STOPPED = f"{mod_lines.TARGET} stop why=no-session searches=4 forwards=2 forwardFailed=0"
SOUND = {
    "an admission, then a seat that leaves": then_a_seat_leaves(sound.admitted()),
    "a seat that left, then an admission": then_admits(sound.ended("seat-left")),
    "a timeout, then an admission": then_admits(sound.timed_out()),
    "two timeouts": then_times_out(sound.timed_out()),
    "a friend that is too slow": deadline_with_an_ack(after="no-lease"),
    "an ack that never reaches the host": deadline_with_an_ack(),
    "a downed friend": sound.ended("peer-downed"),
    "Axel choosing a target": sound.encounter().log(
        HOST,
        "[enemy-mirror] configured=1 families=all",
        f"{mod_lines.TARGET} assign frame=9 enemy=A0 target=1 owner=1 mode=2 objectId=81",
    ),
    "Mirror mode": sound.mirrored(),
    "Forward mode": sound.forwarded(),
    "a forward in flight": playing_on(unanswered(), 10),
    "a forward during an event": playing_on(unanswered("[event-hold] published active=1"), 60),
    "a forward as the session ends": playing_on(unanswered().log(HOST, STOPPED), 60),
    "a friend's own swing at the clone": sound.mirrored().log(
        HOST, mod_lines.hit("P_EX100", CLONE), mod_lines.hp_loss(CLONE), mod_lines.target_stats()
    ),
}
BROKEN = [
    (
        then_a_seat_leaves(sound.admitted()).drop(FRIEND, "ack queued"),
        "each_ack_follows_a_real_arrival",
    ),
    (deadline_with_an_ack(before="challenge"), "accepts_an_ack_that_is_due"),
    (sound.take_continue(sound.admitted()).swap(HOST, "armed=0", "armed=1"), "continue_never_arms"),
    (then_times_out(sound.admitted(), 16000), "keeps_its_deadline"),
    (then_a_seat_leaves(sound.admitted()).swap(HOST, "0002", "0001"), "has_a_fresh_identity"),
    (
        sound.ended("seat-left").insert(HOST, "published", mod_lines.hit("B_EX110", CLONE)),
        "axel_waits_for_both_arrivals",
    ),
    (then_enters_unheld(sound.timed_out()), "every_way_in_is_held"),
    (then_enters_unheld(sound.session()), "every_way_in_is_held"),
    (sound.timed_out().drop(HOST, "group=1"), "defers_both_groups_first"),
    (
        sound.timed_out().insert(HOST, "published", mod_lines.loss_in_hold(OWN)),
        "host_takes_no_damage",
    ),
    (unowned(sound.timed_out()), "freezes_axel_too"),
    (
        sound.admitted().insert(HOST, "ack slot", mod_lines.load(HALL.location)),
        "releases_only_in_its_own_load",
    ),
    (sound.admitted().swap(HOST, "load=9", "load=10", "released"), "releases_only_in_its_own_load"),
    (sound.admitted().swap(HOST, "=5600", "=12600", "released a"), "release_follows_the_decision"),
    (sound.session().log(FRIEND, "EXCEPTION in EntityUpdate"), "no_game_faulted"),
    (sound.session().swap(FRIEND, "door=0", "door=1", "arrived"), "same_location_in_each_epoch"),
    (sound.admitted().log(RELAY, desync(2)), "relay_saw_no_desync"),
    (sound.encounter().swap(HOST, "hp=5/22", "hp=1/22"), "revives_heal"),
    (sound.session().log(FRIEND, "[downed] revive FAULT; spike refused"), "revives_heal"),
    (
        sound.encounter().swap(FRIEND, "localStatus=A278", "localStatus=A000"),
        "clone_has_its_own_status",
    ),
    (sound.mirrored().log(HOST, mod_lines.forward(1)), "nothing_is_forwarded"),
    (sound.forwarded().swap(FRIEND, "native=19", "native=-1"), "no_forward_faults"),
    (sound.forwarded().log(HOST, mod_lines.target_stats(forwardFailed=1)), "every_forward_is_sent"),
    (playing_on(unanswered(), 60), "every_forward_arrives"),
]


@pytest.mark.parametrize("story", SOUND)
def test_sound_logs_pass_whatever_ends_their_holds(story):
    assert judge_run(SOUND[story].bare()).problems == []
    assert judge_run(SOUND[story].wait(0).evidence()).problems == []


@pytest.mark.parametrize(("run", "rule"), BROKEN)
def test_a_broken_promise_fails_whatever_was_asked(run, rule):
    bare, played = run.bare(), run.wait(0).evidence()
    for verdict in judge_run(bare), judge_run(played), judge_run(played, ["clips"]):
        assert (verdict.status, verdict.ok) == ("fail", False)
        assert rule in verdict.finding.rules


def test_rooms_are_compared_with_no_relay_log():
    run = sound.session().swap(FRIEND, "door=0", "door=1", "arrived")
    run.lines[RELAY].clear()
    assert judged(run).finding.rule == "same_location_in_each_epoch"


def test_a_third_seat_is_held_to_the_promises_too():
    run = SyntheticRun(seats=3).log(RELAY, "[Server] Running.")
    sound.enter(run, 3, HALL.location).log(2, mod_lines.arrival(2, 3, COMPUTER_ROOM))
    assert "the second friend arrived at" in judged(run).finding.message


def test_the_host_is_whichever_seat_has_that_role():
    run = sound.admitted()
    run.lines[HOST], run.lines[FRIEND] = run.lines[FRIEND], run.lines[HOST]
    run.step(Runtime("friend1", instance=0)).step(Runtime("player", instance=1))
    verdict = judge_run(run.evidence())
    assert (verdict.problems, verdict.not_shown) == ([], [])
    assert judge_run(run.drop(FRIEND, "ack slot").evidence()).status == "fail"


def test_a_rule_that_play_can_break_must_be_asked_for():
    run = then_a_seat_leaves(sound.admitted())
    assert judged(run, "admission").finding.rule == "ends_in_admission"


def test_a_mechanism_that_is_switched_off_promises_nothing():
    assert judge_run(
        then_enters_unheld(sound.session({HOST: {COMBAT_ADMISSION: "0"}})).evidence()
    ).ok


def test_too_little_to_go_on_changes_nothing_and_is_listed():
    verdict = judge_run(sound.hold(sound.session()).evidence())
    assert verdict.ok
    assert "admission: the host's log does not show how" in " ".join(
        report_data(verdict)["notShown"]
    )


@pytest.mark.parametrize(
    ("run", "reason"),
    [
        (sound.ended("unheard-of"), "not an outcome that twoseat knows"),
        (
            sound.admitted().swap(HOST, "=all-arrived", "=all-here"),
            "not an outcome that twoseat knows",
        ),
        (sound.retried().cut(HOST, "continue-retry"), "which the host never announced, as far as"),
        (sound.admitted().cut(FRIEND, "arrived epoch=4"), "in which it never arrived, as far as"),
        (sound.hold(sound.session()), "does not show how lease 1 ends"),
        (sound.admitted().swap(HOST, "arrived epoch=3", "arrived epoch=?"), "line is damaged"),
        (
            sound.forwarded().log(HOST, STOPPED, mod_lines.target_stats(forwardFailed=1)),
            "failed to send a forward",
        ),
    ],
)
def test_bare_logs_that_cannot_settle_it_are_inconclusive(run, reason):
    finding = judged(run).finding
    assert finding.status == "inconclusive"
    assert reason in finding.message


@pytest.mark.parametrize("name", ["admission", "admission-timeout", "admission-exit"])
@pytest.mark.parametrize("run", [sound.admitted(), sound.timed_out()])
def test_an_unknown_outcome_never_fails(run, name):
    logs = {
        log: data.replace(b"=all-arrived", b"=new").replace(b"=deadline ", b"=new ")
        for log, data in run.data().items()
    }
    assert judge_run(run.bare(logs), [name]).status == "inconclusive"


@pytest.mark.parametrize("source", [FRIEND, RELAY])
def test_a_file_that_is_no_log_is_inconclusive(source):
    run = sound.timed_out()
    run.lines[source].clear()
    verdict = judged(run.log(source, "hello"))
    assert verdict.status == "inconclusive"
    assert "it has no banner or tagged line" in verdict.finding.message


def test_one_log_asks_for_the_other():
    run = sound.timed_out()
    del run.seats[FRIEND], run.lines[FRIEND]
    assert "no log of the friend" in judged(run).finding.message


def test_a_waived_break_passes_and_is_on_the_verdict_line():
    run = sound.admitted().swap(HOST, "=5600", "=12600", "released a").step(Admission())
    verdict = judge_run(waiving(run, "release_follows_the_decision"))
    assert verdict.ok
    assert headline(verdict).endswith("(waived: release_follows_the_decision, a known bug)")
    assert "7000 ms after the decision" in report_data(verdict)["waived"][0]["message"]


def test_a_waiver_covers_only_its_own_rule():
    run = sound.admitted().swap(HOST, "=5600", "=12600", "released a").log(FRIEND, "EXCEPTION")
    assert judge_run(waiving(run, "release_follows_the_decision")).finding.rule == "no_game_faulted"


def test_a_break_that_a_step_reports_is_not_reported_again():
    verdict = judge_run(unowned(sound.admitted()).step(Admission()).evidence())
    assert [problem.standing for problem in verdict.problems] == [False]


def in_session():
    return sound.admitted().step(Runtime("player")).step(Runtime("friend1", instance=1))


@pytest.mark.parametrize(
    ("run", "status"),
    [
        (in_session().step(Crash(instance=1)).log(FRIEND, "[crash] dump"), "pass"),
        (in_session().step(Crash(instance=1)).log(HOST, "[crash] dump"), "fail"),
        (in_session().log(FRIEND, "EXCEPTION").step(Crash(instance=1)), "fail"),
        (in_session().step(Warp(4, 26, instance=1)).log(RELAY, desync(1)), "pass"),
        (in_session().step(Warp(4, 26, instance=1)).log(RELAY, desync(1)).step(Coop()), "fail"),
        (in_session().step(Warp(4, 26, instance=1)).log(RELAY, desync(1, "peer2")), "fail"),
        (in_session().log(RELAY, desync(1)).step(Warp(4, 26, instance=1)), "fail"),
        (in_session().step(Warp(4, 26)).log(RELAY, desync(1)), "fail"),
        (playing_on(unanswered().step(RuntimeStop()), 60), "pass"),
        (sound.admitted().step(RuntimeStop()).log(FRIEND, "EXCEPTION"), "fail"),
    ],
)
def test_a_step_waives_just_what_it_provokes(run, status):
    verdict = judge_run(run.evidence())
    assert verdict.status == status
    assert status == "fail" or "provoked it" in headline(verdict)


def test_a_fault_counts_though_the_game_died_before_the_newline():
    run = sound.admitted()
    logs, name = run.data(), run.seats[FRIEND].log
    verdict = judge_run(run.bare(logs | {name: logs[name] + b"EXCEPTION in a hook"}))
    assert verdict.finding.rule == "no_game_faulted"


def test_a_friends_log_that_shows_no_session_is_inconclusive():
    run = sound.timed_out()
    run.lines[FRIEND].clear()
    assert "has no arrival" in judged(run.log(FRIEND, "[info] hello")).finding.message


def test_a_hold_that_never_ends_fails_on_bare_logs_too():
    assert judged(playing_on(sound.hold(sound.session()), 60)).finding.rule == "keeps_its_deadline"


def test_a_provoked_desync_is_waived_only_in_its_own_room():
    run = in_session().step(Kh2ctl(["warp"], instance=1)).log(RELAY, desync(1))
    assert judge_run(run.evidence()).ok
    sound.enter(run, 5, COMPUTER_ROOM).log(RELAY, desync(1).replace("epoch=4", "epoch=5"))
    assert judge_run(run.evidence()).finding.rule == "relay_saw_no_desync"


def test_lines_that_end_in_cr_alone_are_named():
    run = sound.admitted()
    logs, name = run.data(), run.seats[HOST].log
    verdict = judge_run(run.bare(logs | {name: logs[name].replace(b"\r\n", b"\r")}))
    assert "ends its lines with CR alone" in verdict.finding.message
