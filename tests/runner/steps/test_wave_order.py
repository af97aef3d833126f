import pytest

from judge.evidence.loading import from_logs
from judge.evidence.log import LogFile
from judge.evidence.records import SeatRecord
from judge.finding import Concluded
from judge.functions import Sources

MARK = "[prologue] control released at=02/13"
KILL = "[downed] kill actor=7FF600004000 hp=9/22 frame=70 control=0"
DOWN = "[downed] gate intercept mode=4 logical=1 episode=AB01 actor=7FF600004000"
RETURNED = "[downed] kill returned=1 hp=1"
SEEN = "[revive-prompt] out-of-range slot=1 episode=AB01 dist=300.0"
DEATH = "[enemysync] host death epoch 3 netId 1"
HOST_WAVE = "[enemysync] host manifest epoch 3 frame 90: last objectId=309@7FF600005000"
WAVE = "[enemysync] client: local spawn 4 frame 95 objectId 309 @7FF600005000"
REMINT = "[downed] episode re-minted reason=age episode=AB02"
END = "[downed] revive episode=AB01 actor=7FF600004000"
HOST = [HOST_WAVE, MARK, DEATH, DEATH, "objectId=3090", SEEN, DEATH, HOST_WAVE]
FRIEND = [KILL, MARK, KILL, DOWN, RETURNED, WAVE, END]


def order(host, friend):
    texts = {"host.log": host, "friend.log": friend}
    logs = {n: LogFile.of(n, "\r\n".join([*lines, ""]).encode()) for n, lines in texts.items()}
    evidence = from_logs([SeatRecord(0, name, {}) for name in logs], logs)
    return Sources(evidence, {}, {}, evidence.now).evaluate(f"downed_wave_order(1, {MARK!r})")


def test_a_down_that_both_seats_knew_of_before_the_wave():
    found = order(HOST, FRIEND)
    assert (found["ok"], found["episode"], found["triggeredFirst"]) == (True, "AB01", False)
    assert found["episodeSeen"] == found["waveStarted"] == [True, True]


@pytest.mark.parametrize("head", ["logical hold ended reason=2", "owed return", "return"])
def test_a_reminted_episode_can_end_it(head):
    found = order(HOST, [*FRIEND[:-1], REMINT, f"[downed] {head} episode=AB02"])
    assert (found["ok"], found["episodes"]) == (True, ["AB01", "AB02"])


@pytest.mark.parametrize(
    ("host", "friend", "why"),
    [
        (HOST[2:], FRIEND, "host's log has no marker"),
        (HOST, [*FRIEND, KILL], "2 forced downs"),
        (HOST, [MARK, DOWN, KILL, WAVE, END], "no gate intercept"),
        ([MARK, SEEN.replace("AB01", "AB011"), HOST_WAVE], FRIEND, "host never names"),
        ([MARK, DEATH, DEATH, DEATH, SEEN, HOST_WAVE], FRIEND, "triggered on the host"),
        (HOST, [MARK, WAVE, KILL, DOWN, END], "triggered on the friend"),
        (HOST[:-1], FRIEND, "never started on the host"),
        (HOST, [*FRIEND[:-1], "[downed] return owed episode=AB01"], "never ended"),
        (HOST, [*FRIEND[:-1], "[downed] revive-request sent=1 episode=AB01"], "never ended"),
    ],
)
def test_any_other_order_says_why(host, friend, why):
    found = order(host, friend)
    assert not found["ok"] and why in found["why"]


@pytest.mark.parametrize(
    ("host", "friend"),
    [([DEATH] * 400 + [MARK, SEEN, HOST_WAVE], FRIEND), (HOST, [DOWN] * 16 + [MARK, KILL, WAVE])],
)
def test_a_spent_budget_cannot_show_the_order(host, friend):
    with pytest.raises(Concluded, match="had used up"):
        order(host, friend)
