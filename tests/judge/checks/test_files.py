from dataclasses import replace

import pytest

from judge.evidence.journal_format import Header
from judge.evidence.records import ClipRecord, Digests
from judge.testing import HOST, SyntheticRun, finding_of, outcome
from scenarios.format.checks import Clips, ProtectedFiles
from tests.clips.footage import counting, film, flat


@pytest.fixture(scope="module")
def videos(tmp_path_factory):
    folder = tmp_path_factory.mktemp("videos")
    good = counting(folder / "good.mp4", frames=30).read_bytes()
    blank = film(folder / "blank.mp4", [flat(16)] * 30).read_bytes()
    return {"good.mp4": good, "blank.mp4": blank, "cut.mp4": good[: len(good) // 2]}


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({}, "pass"),
        ({"file": "cut.mp4"}, "evidence is_whole"),
        ({"file": "gone.mp4"}, "evidence is_whole"),
        ({"file": "blank.mp4"}, "evidence is_not_blank"),
        ({"seconds": 2}, "evidence has_its_length"),
        ({"error": "Capture caller lease Busy"}, "evidence was_filmed"),
        ({"finished": None}, "evidence was_filmed"),
        ({"finished": 60}, "evidence was_filmed"),
    ],
)
def test_clips(videos, changes, expected):
    clip = ClipRecord("good.mp4", HOST, 0, 1, 30, ordered=0, finished=1)._replace(**changes)
    run = SyntheticRun().wait(2)
    run.files, run.clips = videos, {clip.file: clip}
    assert outcome(Clips(), run) == expected


def test_no_clip_is_no_pass_unless_nothing_was_to_be_filmed():
    evidence = SyntheticRun().evidence()
    assert outcome(Clips(), evidence) == "evidence"
    assert outcome(Clips(), replace(evidence, header=Header(video=False))) == "skipped"


SAME = Digests({"a": "1"}, {"a": "1"})


def hashed(**digests):
    return replace(SyntheticRun().evidence(), digests=digests)


@pytest.mark.parametrize(
    ("evidence", "expected"),
    [
        (hashed(saves=SAME, protected=SAME), "pass"),
        (hashed(saves=SAME._replace(after={"a": "2"})), "fail no_file_changed"),
        (hashed(saves=SAME, protected=SAME._replace(after={})), "fail no_file_changed"),
        (hashed(saves=SAME._replace(after=None)), "evidence files_were_hashed_twice"),
        (hashed(saves=Digests({}, {})), "evidence files_were_hashed_twice"),
        (hashed(), "evidence files_were_hashed_twice"),
    ],
)
def test_protected_files(evidence, expected):
    assert outcome(ProtectedFiles(), evidence) == expected


def test_only_a_live_run_is_told_that_no_install_was_hashed():
    def warnings(rig, **digests):
        return finding_of(
            ProtectedFiles(), replace(hashed(**digests), header=Header(rig=rig))
        ).warnings

    assert "no install was hashed" in warnings("live", saves=SAME)[0]
    assert not warnings("live", saves=SAME, protected=SAME)
    assert not warnings("simulated", saves=SAME)
