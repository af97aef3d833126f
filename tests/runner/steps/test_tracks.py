import csv

from scenarios.game.memory import ActorAt
from tests.runner.steps.scenes import (
    SORA,
    holds,
    mishaps,
    passes,
    results,
    run,
    session,
    spoil_tool,
    step,
    wait,
)

ERROR = step("save", as_="error", expr="puppet_error(saved['rec'], 0, 1)")
JITTER = step(
    "save", as_="jitter", expr="jitter_stats(saved['rec'], 0, 1, saved['error']['actor'])"
)


def test_a_puppet_tracks_its_owner_by_the_links_delay(tmp_path):
    steps = [
        *session(link={"latencyMs": 100}),
        step("record", as_="rec"),
        holds("puppet_error(saved['rec'], 0, 1)['ok'] is False"),
        step("wander", seconds=6),
        ERROR,
        step("record_stop", as_="rec"),
        JITTER,
        holds("saved['error']['max'] < 25 and saved['error']['ownerTravel'] > 1000"),
        holds("180 < saved['error']['lagMs'] < 300"),
        holds("puppet_error(saved['rec'], 0, 1, window=0.01)['mean'] > 30"),
        holds("saved['jitter']['steps'] > 40 and saved['jitter']['pops'] == 0"),
    ]
    played = passes(steps, tmp_path)
    with (played.folder / "rec.csv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    assert ",".join(rows[0]) == "t,instance,room,head,address,name,type,x,y,z"
    assert results(played, "record_stop") == [{"samples": len(rows)}]
    heads = [row for row in rows if row["head"] == row["address"]]
    assert {(row["instance"], row["name"]) for row in heads} == {("0", "P_EX100"), ("1", "P_EX100")}


def test_a_recordings_rows_grow_until_it_stops(tmp_path):
    count = "len(saved['t'].rows)"
    steps = [
        SORA,
        step("record", as_="t", instances=[0]),
        wait(300),
        step("save", as_="early", expr=count),
        wait(300),
        step("record_stop", as_="t"),
        step("save", as_="late", expr=count),
        wait(300),
        holds(f"0 < saved['early'] < saved['late'] == {count}"),
        holds(
            "[r for r in saved['t'].rows if r[1] == 0][0][2:] == ('04/0A', me()['address'], "
            "me()['address'], 'P_EX100', 0, *pos())"
        ),
        holds("saved['t'].heads == {0: me()['address']}"),
    ]
    mishaps(steps, [([holds("me().rows")], "inconclusive", "is not a recording")], tmp_path)


def test_a_puppet_that_strays_or_was_never_seen(tmp_path):
    position = f"int(actor('P_EX020', 1)['address'], 16) + {ActorAt.POSITION[0].offset}"
    shove = f"['poke', '--addr', {position}, '--type', 'f32x3', '--value', '900,0,900']"
    stray = [
        step("runtime_stop", instance=0),
        wait(200),
        step("kh2ctl", instance=1, argsExpr=shove),
        wait(500),
    ]
    recorded = [step("record", as_="rec"), step("wander", seconds=3), *stray, ERROR, JITTER]
    cases = [
        (
            [*recorded, holds("saved['jitter']['pops'] == 1 and saved['error']['max'] > 300")],
            "pass",
            "",
        ),
        (
            [holds("jitter_stats(saved['rec'], 0, 1, 'P_NONE')['pops'] == 0")],
            "inconclusive",
            "no move of P_NONE",
        ),
        ([holds("puppet_error(7, 0, 1)")], "inconclusive", "is not a recording"),
        ([step("record", as_="rec")], "inconclusive", "already running"),
        ([step("record_stop", as_="error")], "inconclusive", "no recording 'error'"),
        ([holds("bridge(0, -1)")], "inconclusive", "bridge needs seconds"),
    ]
    mishaps(session(), cases, tmp_path)


def test_a_recording_with_no_movement_has_no_puppet_error(tmp_path):
    still = [step("record", as_="rec"), wait(3000), ERROR]
    mishaps(session(), [(still, "inconclusive", "no movement of the host")], tmp_path)


def test_a_recorder_that_errored_leaves_the_run_inconclusive(tmp_path, monkeypatch):
    spoil_tool(monkeypatch, "entities")
    steps = [
        SORA,
        step("record", as_="rec", instances=[0]),
        wait(500),
        step("record_stop", as_="rec"),
    ]
    report = run(steps, tmp_path).report
    assert (report["status"], report["cause"]) == ("inconclusive", "harness")
