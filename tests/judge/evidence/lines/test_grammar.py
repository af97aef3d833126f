import re

import pytest

from judge.evidence.lines import admission, bodies, downs, hits, sync, targeting
from judge.evidence.lines.grammar import highest, latest, read, stream
from judge.evidence.log import Log, LogFile, Position
from judge.finding import Concluded
from scenarios.game.places import AXEL_II, COMPUTER_ROOM, HALL

KINDS = [
    kind
    for module in (admission, bodies, downs, hits, sync, targeting)
    for kind in vars(module).values()
    if getattr(kind, "__module__", "") == module.__name__ and hasattr(kind, "_fields")
    if kind is not admission.LeaseState
]
OWN, CLONE = 0x7FF600001000, 0x7FF600003000
CHALLENGE = "0A1B2C3D4E5F6071"

# For each kind, the fields of each of the reference's example lines, in order.
EXAMPLES = {
    admission.Configured: [(True,)],
    admission.BarrierRefused: [(), ()],
    admission.Deferred: [(g, 1, (2, 20), m, 24, 1, CHALLENGE, 6) for g, m in enumerate((3, 0x1B))],
    admission.Published: [(5, 1, True)],
    admission.AckQueued: [(5, (2, 20))],
    admission.AckWithheld: [(5,)],
    admission.Ack: [(1, 5, "accepted", 1, 0)],
    admission.Decided: [
        (1, "all-arrived", False, 5703, 5, 3, 0x18, 0, 0, 1, 1, 0x1B, 0, 255, CHALLENGE, 6, None)
    ],
    admission.Released: [
        (1, "all-arrived", False, 5703, 5, 3, 24, 27, 0, 1, 1, 27, 0, 255, CHALLENGE, 6, "admitted")
    ],
    admission.ReleasedThroughEvent: [(1, 0x7FF612345670)],
    admission.Continued: [((2, 20), COMPUTER_ROOM, 6, False)],
    admission.LossInHold: [(OWN, -6, 1)],
    admission.Abandoned: [()],
    admission.TracedStep: [("defer", 900005300)],
    bodies.Born: [("tt20-137", True, CLONE, 803, 14, OWN, 14, 0x7FF600005000, 0x7FF600005278)],
    bodies.Construction: [((2, 20), True)],
    bodies.BodyRestored: [((2, 21), 84)],
    bodies.CloneBound: [(CLONE, OWN)],
    bodies.PuppetMotion: [(8600, CLONE, 151), (8700, CLONE, None)],
    downs.Down: [(0x1A2B3C4D00000001, OWN, 8800, None)] * 2,
    downs.ReviveReturned: [(5, 22, 1, 0, 0, 0, 1, None), (6, 24, 1, 0, 0, 0, 1, None)],
    downs.ReviveStarted: [(5,), (6,)],
    downs.ReviveFaulted: [()],
    downs.SatOut: [()],
    downs.ReviveRequest: [(True, 1, 0x1A2B3C4D00000001)],
    hits.Hit: [(8500, "B_EX110", OWN, 6, 0, 22), (4300, "M_EX990", OWN, 6, 0, 22)],
    hits.HpLoss: [(8500, 0, OWN, 0, -6, 16)],
    hits.DealtHit: [(8350, CLONE, 0, 22, 21)],
    sync.LoadComplete: [(6, AXEL_II.location), (7, COMPUTER_ROOM)],
    sync.FollowQueued: [(5,)],
    sync.HostArrived: [(5, AXEL_II.location)],
    sync.FriendArrived: [(5, AXEL_II.location)],
    sync.StateHash: [(5, 8400, "5E6F7081", 900012000)],
    sync.FullProgress: [(1, "5E6F7081")],
    sync.ProgressDelta: [(2, "6F708192")],
    sync.ProgressApplied: [(2, "6F708192", True, "0A0B0C0D", "0A0B0C0D")],
    sync.ProgressRefused: [(2, "personal-changed")],
    sync.Desync: [("peer1", 2, 3)],
    targeting.TargetingConfigured: [(0,)],
    targeting.SearchSwap: [(True,)],
    targeting.Assign: [(1, 301)],
    targeting.AuthoritySent: [(4000, 7, 0, True)],
    targeting.AuthorityReceived: [(1500, 7, 2, 0, True)],
    targeting.Forward: [(4200, 1, 3, 1, True, 302, 12)],
    targeting.Veto: [(1700,)],
    targeting.RemoteHit: [(1, 3, 24, 0, 21, 302, 12)],
    targeting.RemoteHitDropped: [("epoch", 4)],
    targeting.TargetStats: [(4500, 40, 12, 3, 0, 0, 0, 0, 0, 0, 0, 0, 0)],
    targeting.TargetingStopped: [(40, 3, 0)],
    targeting.BossTarget: [(1, 81, 1, 3, 900012000)],
    downs.DownForced: [()],
    admission.LetThrough: [(0, "solo")],
    targeting.MirrorHit: [(2200, True, 2000, 201, 201, 2186, OWN, 6, 0, 0x7FF600002000, 18)],
}


def log_of(data):
    file = LogFile.of("game.log", data)
    return Log(file, file.end())


def fields_by_kind(log):
    return {kind: found for kind in KINDS if (found := [r[1:] for r in read(log, kind)])}


def test_the_references_example_lines_are_read_correctly(shared):
    page = (shared / "rig" / "log-lines.md").read_bytes()
    examples = b"".join(re.findall(rb"(?m)^    (\[.*\n)", page))
    assert fields_by_kind(log_of(examples)) == EXAMPLES


def test_every_line_of_the_real_logs_is_read_correctly(shared):
    read_as = {
        path.name.split(".")[0]: fields_by_kind(log_of(path.read_bytes()))
        for path in (shared / "samples" / "logs").glob("*.log")
    }
    hashes = read_as["mansion_193245_friend"].pop(sync.StateHash)
    assert [frame for _, frame, *_ in hashes] == [2405, 2465, 2645, 2705, 3065, 3845, 3896]
    assert hashes[-1] == (3, 3896, "CED49606", 794525796)
    release = (
        1,
        "deadline",
        True,
        15000,
        4,
        3,
        24,
        27,
        2,
        1,
        0,
        27,
        0,
        8,
        "931A122524878104",
        4,
        None,
    )
    assert read_as == {
        "admission_deadline_host": {
            sync.ProgressDelta: [(4, "30BEFB6E")],
            sync.HostArrived: [(4, AXEL_II.location)],
            admission.Released: [release],
        },
        "mansion_193245_friend": {},
        "mansion_193245_host": {},
        "struggle_orbs_host": {},
    }


def arrived(epoch):
    return b"[enemysync] host arrived epoch=%d room=02/13 door=0 map=134 btl=134 evt=134" % epoch


def epochs(log):
    return [arrival.epoch for arrival in read(log, sync.HostArrived)]


def test_lines_that_two_threads_merged_are_all_read():
    log = log_of(arrived(1) + b"[travel] landed room=08/00" + arrived(2) + b"\r\n\r\n\r\n")
    assert [r[1:] for r in read(log, sync.HostArrived)] == [(n, HALL.location) for n in (1, 2)]


def test_a_damaged_line_spoils_only_the_stretch_that_holds_it():
    log = log_of(b"\n".join([arrived(1), arrived(2)[:-20], arrived(3), b""]))
    for reader in (read, stream):
        with pytest.raises(Concluded, match="host arrived` line is damaged") as raised:
            list(reader(log, sync.HostArrived))
        assert raised.value.finding.at[0].number == 2
    assert (epochs(log.until(Position(1))), epochs(log.after(2))) == ([1], [3])
    assert latest(log, sync.HostArrived).epoch == 3


def test_an_unfinished_line_counts_once_its_values_cannot_grow():
    assert epochs(log_of(arrived(1))) == []
    assert epochs(log_of(arrived(1) + b" tickMs=7")) == [1]


def test_a_growing_log_is_read_as_far_as_asked():
    data = bytearray(arrived(1) + b"\n")
    file = LogFile("game.log", lambda offset, length: bytes(data[offset : offset + length]))
    early = Log(file, file.end())
    assert epochs(early) == [1]
    data += arrived(2) + b"\n"
    assert (epochs(Log(file, file.end())), epochs(early)) == ([1, 2], [1])


def stop_line(forwards, end="\r\n"):
    return f"[enemy-target] stop searches=4 forwardFailed=0 forwards={forwards} tableFull=0{end}"


@pytest.mark.parametrize(
    ("text", "most"),
    [
        ("", 0),
        (stop_line(12) + stop_line(9), 12),
        (stop_line(1) + stop_line(7, end=""), 7),
        (stop_line(1, end="") + stop_line(5), 5),
        (stop_line(1) + stop_line("6\0"), 6),
    ],
)
def test_a_counters_highest_value_is_that_of_the_parsed_lines(text, most):
    log, kind = log_of(text.encode()), targeting.TargetingStopped
    assert highest(log, kind, ["forwards"]) == {"forwards": most}
    assert max((stop.forwards for stop in read(log, kind)), default=0) == most


@pytest.mark.parametrize("damaged", ["", "3x", "?"])
def test_a_damaged_counter_is_not_skimmed_over(damaged):
    log = log_of((stop_line(0) + stop_line(damaged) + stop_line(0)).encode())
    with pytest.raises(Concluded):
        highest(log, targeting.TargetingStopped, ["forwards"])
