import pytest

from clips.encoder import Encoder
from tests.clips.footage import HEIGHT, WIDTH, number_in, numbered, played


@pytest.mark.parametrize("durable", [False, True])
def test_frames_keep_their_times_and_one_array_serves_them_all(tmp_path, durable):
    canvas = numbered(0)
    with Encoder(tmp_path / "a.mp4", WIDTH, HEIGHT, 30, durable=durable) as encoder:
        for number, seconds in enumerate([0, 0.033, 1.5, 1.5, 1.6]):
            canvas[:] = numbered(number)
            encoder.add(canvas, seconds)
    frames = played(tmp_path / "a.mp4")
    assert [time for time, _ in frames] == pytest.approx([0, 0.033, 1.5, 1.501, 1.6])
    assert [number_in(grey) for _, grey in frames] == [0, 1, 2, 3, 4]
