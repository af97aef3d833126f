from tests.runner.steps.scenes import (
    SORA,
    mishaps,
    passes,
    results,
    run,
    spoil_tool,
    step,
    wait,
    warned,
)

SHORT = {"seconds": 1, "fps": 2}


def test_pictures_of_one_seat_queue_and_a_late_one_is_a_warning(tmp_path):
    steps = [
        SORA,
        step("clip", background=True, **SHORT),
        step("clip", background=True, **SHORT),
        wait(10),
        step("capture"),
        step("clip_wait", require=True),
        step("fight", instances=[], seconds=1, clip=SHORT),
    ]
    played = passes(steps, tmp_path, video=True)
    assert [receipt["ok"] for receipt in results(played, "clip_wait")[0]["clips"]] == [True, True]
    names = {"clip_0.mp4", "clip_0-2.mp4", "capture_0.png", "fight_0.mp4"}
    assert names <= {path.name for path in played.folder.iterdir()}
    assert warned(played, "clip_0-2.mp4 started") and warned(played, "capture_0.png started")


def test_pictures_that_fail_are_missing_evidence(tmp_path, monkeypatch):
    spoil_tool(monkeypatch, "clip")
    background = step("clip", background=True, **SHORT)
    cases = [
        ([step("clip_wait", require=True)], "inconclusive", "no background clip"),
        ([step("clip", **SHORT)], "inconclusive", "EVIDENCE FAILURE (clips)"),
        ([background, step("clip_wait", require=True)], "inconclusive", "spoilt"),
    ]
    mishaps([step("launch")], cases, tmp_path, video=True)
    unrequired = run([step("launch"), background, step("clip_wait")], tmp_path, video=True)
    assert (unrequired.report["status"], unrequired.report["cause"]) == ("inconclusive", "evidence")


def test_a_capture_that_leaves_no_file_is_inconclusive(tmp_path, monkeypatch):
    spoil_tool(monkeypatch, "capture", reply='{"ok":true}')
    assert (
        "wrote no capture_0.png" in run([step("launch"), step("capture")], tmp_path).report["error"]
    )


def test_without_video_a_clip_is_skipped_but_takes_its_time(tmp_path):
    report = passes([step("launch"), step("clip", seconds=9)], tmp_path).report
    assert (report["steps"][1]["status"], report["steps"][1]["seconds"]) == ("skipped", 9)
