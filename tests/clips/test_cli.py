import json
import subprocess
import sys

import av
import numpy as np
import pytest

from clips.cli import main
from clips.timing import write_timing
from tests.clips.footage import (
    counting,
    film,
    film_like_ffmpeg,
    flat,
    number_in,
    numbered,
    played,
    write_capture_times,
)
from tests.needs import ROOT


@pytest.fixture
def host(tmp_path):
    return counting(tmp_path / "hôte 0.mp4", 30)


@pytest.fixture
def friend(tmp_path):
    return film_like_ffmpeg(tmp_path / "ami 1.mp4", [numbered(n) for n in range(30)])


@pytest.fixture
def out(tmp_path):
    return tmp_path / "new folder" / "pair.mp4"


def pair(host, friend, out, *options):
    return main(["pair", str(host), str(friend), "--out", str(out), *options])


def shown(out):
    """The number on each side of every frame; None where a side shows no clip."""
    halves = [np.array_split(grey[-20:], 2, axis=1) for _, grey in played(out)]
    return [(number_in(left), number_in(right)) for left, right in halves]


def staggered(frames):
    gap = [None] * frames
    return list(zip([*range(30), *gap], [*gap, *range(30)], strict=True))


def test_the_runs_clock_aligns_ahead_of_the_games(host, friend, out, capsys):
    for clip, start in (host, 100), (friend, 100.5):
        write_timing(clip, start, f"seat at {start}")
        write_capture_times(clip, [7 + n / 30 for n in range(30)])
    assert pair(host, friend, out) == 0
    assert shown(out) == staggered(15)
    assert "run's clock: seat at 100 starts at 0.000 s" in capsys.readouterr().out


def test_offsets_come_first(host, friend, out):
    write_timing(host, 5, "host")
    write_timing(friend, 1, "friend")
    assert pair(host, friend, out, "--offsets", "-0.2", "0") == 0
    assert shown(out) == staggered(6)


def test_the_games_capture_times_place_each_frame(host, friend, out):
    write_capture_times(host, [5000 + (n + 9 * (n >= 10)) / 30 for n in range(30)])
    write_capture_times(friend, [5000.3 + n / 30 for n in range(30)])
    assert pair(host, friend, out) == 0
    left, right = zip(*shown(out), strict=True)
    assert left == (*range(10), *[9] * 9, *range(10, 30))
    assert right == (*[None] * 9, *range(30))


def test_two_different_clocks_align_nothing_and_it_says_so(host, friend, out, capsys):
    write_timing(host, 3, "host")
    write_capture_times(friend, [5000 + n / 30 for n in range(30)])
    assert pair(host, friend, out) == 0
    assert shown(out) == staggered(0)
    assert "nothing to align by" in capsys.readouterr().out
    caption = played(out, "rgb24")[0][1][:28].astype(int)
    assert (caption[..., 0] - caption[..., 2] > 100).any(), "the picture says so too, in amber"


def test_sizes_and_rates_may_differ_and_browsers_can_play_it(host, out, tmp_path):
    slow = counting(tmp_path / "slow.mp4", 10, fps=10, size=(320, 192))
    assert pair(host, slow, out) == 0
    assert shown(out) == [(n, n // 3) for n in range(30)]
    with av.open(str(out)) as container:
        codec = container.streams.video[0].codec_context
        assert (codec.name, codec.pix_fmt) == ("h264", "yuv420p")


def test_labels_are_drawn(host, friend, out):
    captions = []
    for label in "host", "%{x} é " * 40:
        assert pair(host, friend, out, "--labels", label, "friend") == 0
        captions.append(played(out)[0][1][:28, :200] > 100)
    assert captions[0].any() and (captions[0] != captions[1]).any()


def test_what_plays_of_a_cut_clip_is_paired_with_a_warning(host, out, tmp_path, capsys):
    cut = film_like_ffmpeg(
        tmp_path / "cut.mp4", [numbered(n) for n in range(30)], movflags="faststart"
    )
    cut.write_bytes(cut.read_bytes()[:-300])
    assert pair(host, cut, out) == 0
    assert (shown(out)[0], shown(out)[-1]) == ((0, 0), (29, None))
    assert "truncated" in capsys.readouterr().out


def test_refusals_name_the_cause_and_lose_nothing(host, friend, tmp_path, capsys):
    endless = counting(tmp_path / "endless.mp4", 2)
    write_capture_times(endless, [0, 9000])
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    for cause, arguments in {
        "missing": (host, tmp_path / "gone.mp4", friend),
        "over an hour": (host, endless, friend),
        "one of the clips": (host, friend, host),
        "after the other ends": (host, host, friend, "--offsets", "0", "1e9"),
        "cannot write": (host, friend, host / "pair.mp4"),
    }.items():
        assert pair(*arguments) == 1
        assert cause in capsys.readouterr().err
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_an_offset_must_be_a_number(host, friend, out, capsys):
    with pytest.raises(SystemExit, match="2"):
        pair(host, friend, out, "--offsets", "0", "nan")
    assert "invalid seconds value" in capsys.readouterr().err


def test_inspect_fails_on_blank_and_missing_but_not_on_frozen(host, tmp_path, capsys):
    frozen = film(tmp_path / "menu.mp4", [numbered(1)] * 5)
    blank = film(tmp_path / "black.mp4", [flat(16)] * 5)
    assert main(["inspect", str(host), str(frozen)]) == 0
    assert "menu.mp4: frozen (0.17 s, 5 frames, 160x96)" in capsys.readouterr().out
    assert main(["inspect", str(tmp_path / "gone.mp4")]) == 1
    assert "missing" in capsys.readouterr().out
    assert main(["inspect", "--json", str(blank)]) == 1
    (row,) = json.loads(capsys.readouterr().out)
    assert row == {
        "file": str(blank),
        "whole": True,
        "problem": None,
        "seconds": pytest.approx(5 / 30, abs=0.002),
        "frames": 5,
        "width": 160,
        "height": 96,
        "blank": True,
        "frozen": False,
    }


def test_the_light_modules_load_no_video_library():
    script = (
        "import sys, clips.cli, clips.container, clips.screen, clips.stills, clips.timing;"
        "print({'av', 'cv2', 'numpy', 'mss', 'Xlib'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], cwd=ROOT).strip() == b"set()"
