import json
from pathlib import Path

import pytest

from clips.errors import ClipError
from clips.timing import Timing, read_capture_times, read_timing, write_timing
from tests.clips.footage import write_capture_times


def test_timing_lies_beside_the_clip(tmp_path):
    write_timing(tmp_path / "a.mp4", 12.5, "hôte")
    assert json.loads((tmp_path / "a.mp4.timing.json").read_bytes())["start"] == 12.5
    assert read_timing(tmp_path / "a.mp4") == Timing(12.5, "hôte")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_timing_as_windows_editors_save_it(tmp_path, encoding):
    (tmp_path / "a.mp4.timing.json").write_text('{"start": 2}\r\n', encoding=encoding)
    assert read_timing(tmp_path / "a.mp4") == Timing(2, "")


def test_capture_times_are_in_seconds(tmp_path):
    write_capture_times(tmp_path / "a.mp4", [900, 900.25])
    assert read_capture_times(tmp_path / "a.mp4") == [900, 900.25]


@pytest.mark.parametrize(
    ("read", "suffix"),
    [(read_timing, ".timing.json"), (read_capture_times, ".capture-time.jsonl")],
)
@pytest.mark.parametrize(
    "content",
    [b"", b"{", b"[]", b"{}", b"\xff", b'{"start": NaN, "qpcBegin": 1, "qpcFrequency": 0}'],
)
def test_an_absent_file_is_none_and_a_broken_one_is_named(tmp_path, read, suffix, content):
    clip = tmp_path / "a.mp4"
    assert read(clip) is None
    Path(f"{clip}{suffix}").write_bytes(content)
    with pytest.raises(ClipError, match=suffix):
        read(clip)
