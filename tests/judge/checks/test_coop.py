import pytest

from judge.checks.coop import coop_summary, friends_have_arrived
from judge.finding import Concluded
from judge.testing import FRIEND, HOST, RELAY, finding_of, mod_lines, outcome, sound
from scenarios.format.checks import Coop
from scenarios.game.places import COMPUTER_ROOM

OLD, NEW = "AAAA0001", "BBBB0002"


def desync(fields=4):
    return f"[SessionHost] Desync: peer1 fields={fields} epoch=4"


def left_behind():
    return sound.session().log(
        HOST, mod_lines.arrival(HOST, 4, sound.AXEL_ROOM), mod_lines.state_hash(4, 60_000)
    )


def hashes(*host_samples, run=None):
    """Axel's room, with a progress desync; the friend is on the new version throughout."""
    run = run or sound.admitted()
    run.insert(HOST, "hash=AAAA0001", mod_lines.progress_published(2, NEW))
    run.insert(FRIEND, "hash=AAAA0001", mod_lines.progress_applied(2, NEW)).log(
        FRIEND, mod_lines.state_hash(4, 70_000, NEW)
    )
    run.log(
        HOST, *(mod_lines.state_hash(4, 70_000 + 1000 * n, h) for n, h in enumerate(host_samples))
    )
    return run.log(RELAY, desync()).wait(6)


def next_room(run, *friend_lines):
    run.log(HOST, mod_lines.progress_published(3, "CCCC0003")).log(FRIEND, *friend_lines)
    return sound.enter(run, 5, COMPUTER_ROOM)


@pytest.mark.parametrize(
    ("run", "expected"),
    [
        (sound.encounter(), "pass"),
        (sound.session().drop(HOST, "arrived").wait(6), "fail host_announced_a_room"),
        (sound.encounter().log(FRIEND, "EXCEPTION C0000005"), "fail no_game_faulted"),
        (sound.encounter().log(HOST, "[crash] dump written").bare(), "fail no_game_faulted"),
        (sound.encounter().swap(FRIEND, "door=99", "door=1"), "fail same_location_in_each_epoch"),
        (left_behind().wait(31), "fail friend_reached_the_last_room"),
        (left_behind().wait(5), "evidence friend_reached_the_last_room"),
        (
            left_behind().log(FRIEND, mod_lines.state_hash(3, 95_000)).bare(),
            "fail friend_follows_the_host",
        ),
        (
            sound.encounter().swap(FRIEND, f"hash={OLD}", f"hash={NEW}"),
            "fail applied_what_was_published",
        ),
        (
            sound.encounter().swap(FRIEND, "version=1", "version=7"),
            "fail applied_what_was_published",
        ),
        (
            sound.encounter().swap(FRIEND, "unchanged=1", "unchanged=0"),
            "fail personal_progress_was_kept",
        ),
        (
            sound.encounter().log(
                FRIEND, "[progresssync] apply failed version=2 reason=personal-changed"
            ),
            "fail personal_progress_was_kept",
        ),
        (sound.encounter().drop(FRIEND, "apply version"), "fail friend_applied_progress"),
        (
            sound.encounter().cut(HOST, "continue").bare(),
            "evidence friend_arrives_only_where_announced",
        ),
        (sound.encounter().log(RELAY, desync(2)), "fail relay_saw_no_desync"),
        (sound.encounter().log(RELAY, desync(6)), "fail relay_saw_no_desync"),
        (sound.encounter().drop(RELAY, "Running"), "evidence relay_saw_no_desync"),
        (sound.encounter().drop(RELAY, "Running").bare(), "pass"),
        (hashes(OLD, NEW, NEW, run=sound.admitted().drop(HOST, "released a")), "pass"),
        (
            hashes(OLD, OLD, NEW, run=sound.admitted().drop(HOST, "released a")),
            "fail progress_has_met",
        ),
        (hashes(OLD, OLD, NEW), "pass"),
        (hashes(OLD, OLD, OLD, NEW), "fail progress_has_met"),
        (hashes(OLD, OLD, NEW, OLD), "fail progress_has_met"),
        (hashes(OLD, OLD).bare(), "evidence relay_saw_no_desync"),
        (next_room(hashes(OLD, OLD), mod_lines.progress_applied(3, "CCCC0003")), "pass"),
        (next_room(hashes(OLD, OLD)).bare(), "fail relay_saw_no_desync"),
    ],
)
def test_coop(run, expected):
    assert outcome(Coop(), run) == expected


def test_a_skipped_room_and_an_unapplied_version_are_warnings():
    run = (
        sound.encounter()
        .drop(FRIEND, "arrived epoch=3")
        .log(HOST, mod_lines.progress_published(2, NEW))
    )
    finding = finding_of(Coop(), run)
    assert finding.holds
    skipped, unapplied = finding.warnings
    assert "epoch 3" in skipped
    assert "latest" in unapplied


def test_a_room_from_before_the_friend_joined_is_no_warning():
    run = (
        sound.encounter()
        .drop(FRIEND, "arrived epoch=3")
        .log(FRIEND, "[warp] client queued epoch=4 ")
    )
    assert finding_of(Coop(), run).warnings == ()


def test_the_summary_has_a_row_for_each_room_and_every_problem():
    summary = coop_summary(left_behind().log(RELAY, desync(1)).evidence(), HOST, [FRIEND])
    rows = summary["friends"]["friend1"]["rooms"]
    assert [(r["epoch"], r["result"], r["lagMs"]) for r in rows] == [
        (3, "followed", 600),
        (4, "missing", None),
    ]
    assert not summary["pass"]
    assert len(summary["problems"]) == 2


@pytest.mark.parametrize(("source", "first_line"), [(RELAY, "Running"), (FRIEND, "configured")])
def test_the_summary_needs_every_log(source, first_line):
    with pytest.raises(Concluded, match="is missing"):
        coop_summary(sound.encounter().cut(source, first_line).evidence(), HOST, [FRIEND])


def test_a_friend_has_arrived_once_it_hashes_its_state_in_the_last_room():
    run = sound.admitted()
    assert not friends_have_arrived(run.evidence(), HOST, [FRIEND])
    assert friends_have_arrived(
        run.log(FRIEND, mod_lines.state_hash(4, 9)).evidence(), HOST, [FRIEND]
    )
