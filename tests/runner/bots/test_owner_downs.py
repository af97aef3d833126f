from runner.rig.simulated.mod.downed import Downed
from runner.rig.simulated.mod.mod import Mod
from tests.runner.steps.scenes import (
    REVIVABLE,
    holds,
    mishaps,
    passes,
    read_json,
    results,
    run,
    session,
    step,
    warned,
)

SESSION = session(env=REVIVABLE)


def test_each_owner_is_downed_and_revived_once_kill_when_allows(tmp_path):
    steps = [
        *SESSION,
        step("owner_downs", as_="plain"),
        step("owner_downs", owners=[0], killWhen="1 / 0", killWhenMs=2000, as_="late"),
        step("owner_downs", owners=[1], killWhen="hp(0) > 0", as_="safe"),
    ]
    played = passes(steps, tmp_path)
    plain, late, safe = results(played, "owner_downs")
    assert plain["owners"] == {str(seat): {"kind": "forced", "seat": seat} for seat in (1, 0)}
    assert [
        (e["seat"], next(k for k in ("kill", "down", "revived") if k in e)) for e in plain["events"]
    ] == [(seat, what) for seat in (1, 0) for what in ("kill", "down", "revived")]
    assert [[episode["result"] for episode in guard] for guard in plain["guards"]] == [
        ["revived"]
    ] * 2
    assert late["events"][0]["when"]["result"] == "timeout" and late["killDeferred"] > 0
    assert late["events"][0]["when"]["waitedS"] >= 2
    assert safe["events"][0]["when"] == {"result": "true", "waitedS": 0}
    assert warned(played, "killWhen counted as false")


def test_owner_downs_gives_up_and_still_stores(tmp_path):
    waiting = {"killWhen": "False", "killWhenMs": 1000, "killWhenTimeout": "retry"}
    cases = [
        ([step("owner_downs", timeoutMs=5000, **waiting)], "inconclusive", "HARNESS FAILURE"),
        ([holds("saved['owner_downs']['killWhenTimeouts'] == 3 and hp(1) == 24")], "pass", ""),
        (
            [step("owner_downs", holdMs=100, timeoutMs=6000)],
            "inconclusive",
            "friend was not downed and revived",
        ),
    ]
    mishaps(SESSION, cases, tmp_path)


def both_fall(monkeypatch):
    """The host goes down soon after the friend has been forced down."""
    real = Mod.frame

    def frame(mod):
        if mod.session.is_host and any(pose.episode for pose in mod.avatars.poses.values()):
            mod.downed_channel._kill()
        real(mod)

    monkeypatch.setattr(Mod, "frame", frame)


def test_a_wipe_ends_the_step_as_a_pass_only_with_full_party(tmp_path, monkeypatch):
    both_fall(monkeypatch)
    steps = [
        *SESSION,
        step("owner_downs", fullParty="continue"),
        step("press_continue", gapMs=1000),
        holds("saved['retry']['destination'] == location() and len(saved['retry']['inputs']) > 1"),
    ]
    played = passes(steps, tmp_path)
    wipe = results(played, "owner_downs")[0]["fullParty"]
    assert (wipe["order"], wipe["kinds"]) == ([1, 0], {"0": "natural", "1": "forced"})
    assert read_json(played.folder / "retry.json")["source"] == "04/0A"
    for fields, words in [
        ({}, "both seats are down"),
        ({"fullParty": "continue", "fullPartyMs": 200}, "in time"),
    ]:
        report = run([*SESSION, step("owner_downs", **fields)], tmp_path).report
        assert report["status"] == "inconclusive" and words in report["error"]


def test_a_game_over_while_a_seat_stands_is_the_mods_fault(tmp_path, monkeypatch):
    real = Downed._watch_party

    def forgetting_the_friend(downed):
        with monkeypatch.context() as patch:
            patch.setattr(downed.session, "others", {})
            real(downed)

    monkeypatch.setattr(Downed, "_watch_party", forgetting_the_friend)
    report = run([*SESSION, step("owner_downs", owners=[0], fullParty="continue")], tmp_path).report
    assert report["status"] == "fail" and "PRODUCT FAILURE" in report["error"]


def test_each_down_is_filmed_on_both_seats(tmp_path):
    played = passes(
        [*SESSION, step("owner_downs", owners=[1], clipSeconds=0.1)], tmp_path, video=True
    )
    clips = sorted(path.name for path in played.folder.glob("owner_downs*.mp4"))
    assert clips == ["owner_downs_1forced1_0.mp4", "owner_downs_1forced1_1.mp4"]
