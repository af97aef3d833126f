import io
import random
import zipfile

import pytest

from clips.container import has_whole_index
from clips.inspection import Inspection, inspect_clip
from tests.clips.footage import HEIGHT, WIDTH, counting, film, film_like_ffmpeg, flat, numbered

LAYOUTS = {
    "index last": {},
    "index first": {"movflags": "faststart"},
    "fragmented": {"movflags": "empty_moov", "frag_duration": "200000"},
}


@pytest.fixture(scope="module", params=LAYOUTS)
def whole_bytes(request, tmp_path_factory):
    path = tmp_path_factory.mktemp("layout") / "clip.mp4"
    film_like_ffmpeg(path, [numbered(n) for n in range(30)], **LAYOUTS[request.param])
    return path.read_bytes()


@pytest.mark.parametrize("durable", [False, True])
@pytest.mark.parametrize("thorough", [False, True])
def test_a_good_clip(tmp_path, durable, thorough):
    clip = counting(tmp_path / "é 1.mp4", durable=durable)
    assert inspect_clip(clip, thorough=thorough) == Inspection(
        None, pytest.approx(3, abs=0.002), 90, WIDTH, HEIGHT, blank=False, frozen=False
    )


def test_every_layout_is_whole_and_has_its_length(whole_bytes):
    found = inspect_clip(io.BytesIO(whole_bytes))
    assert (found.whole, found.frames, found.seconds) == (True, 30, pytest.approx(1))


def test_a_cut_at_any_byte_is_found(whole_bytes):
    assert has_whole_index(io.BytesIO(whole_bytes))
    for length in range(len(whole_bytes)):
        assert not has_whole_index(io.BytesIO(whole_bytes[:length])), length
    for length in range(0, len(whole_bytes), 97):
        found = inspect_clip(io.BytesIO(whole_bytes[:length]))
        assert not found.whole and found.problem, length


def test_a_cut_is_found_where_the_data_box_states_no_size(tmp_path):
    pictures = [numbered(n) for n in range(30)]
    data = film_like_ffmpeg(tmp_path / "a.mp4", pictures, movflags="faststart").read_bytes()
    at = data.index(b"mdat")
    unsized = data[: at - 4] + bytes(4) + data[at:]
    assert inspect_clip(io.BytesIO(unsized)).whole
    assert "29 of its 30 frames" in inspect_clip(io.BytesIO(unsized[:-3])).problem


def test_spoiled_bytes_never_raise(whole_bytes):
    chance = random.Random(1)
    verdicts = set()
    for _ in range(100):
        spoiled = bytearray(whole_bytes)
        for _ in range(chance.choice([1, 5, 50])):
            spoiled[chance.randrange(len(spoiled))] = chance.randrange(256)
        verdicts.add(inspect_clip(io.BytesIO(spoiled), thorough=chance.random() < 0.5).whole)
    assert verdicts == {True, False}


def test_a_thorough_look_finds_damage_between_keyframes(tmp_path):
    data = bytearray(counting(tmp_path / "a.mp4").read_bytes())
    end = data.index(b"moov") - 4
    data[end - 200 : end] = bytes(200)
    assert "damaged" in inspect_clip(io.BytesIO(data), thorough=True).problem


@pytest.mark.parametrize(
    ("content", "cause"), [(None, "missing"), (b"", "empty"), (b"some notes\r\n", "not an MP4")]
)
def test_what_is_no_clip_is_named(tmp_path, content, cause):
    path = tmp_path / "a.mp4"
    if content is not None:
        path.write_bytes(content)
    assert cause in inspect_clip(path).problem
    assert not has_whole_index(path)


@pytest.mark.parametrize(
    ("pictures", "blank", "frozen"),
    [
        ([flat(16)] * 70, True, False),
        ([flat(16 + 3 * n) for n in range(70)], True, False),
        ([numbered(5)] * 70, False, True),
        ([flat(16)] * 65 + [numbered(5)] * 5, False, False),
        ([numbered(5)] * 30 + [numbered(6)] + [numbered(5)] * 39, False, False),
    ],
    ids=["black", "fade", "still", "late picture", "motion between keyframes"],
)
@pytest.mark.parametrize("write", [film, film_like_ffmpeg])
def test_blank_and_frozen(tmp_path, write, pictures, blank, frozen):
    found = inspect_clip(write(tmp_path / "a.mp4", pictures))
    assert (found.whole, found.blank, found.frozen) == (True, blank, frozen)


def test_a_still_picture_with_fine_detail_is_frozen_despite_codec_noise(tmp_path):
    picture = flat(0, 640, 360)
    picture[:360].flat = list(random.Random(1).randbytes(640 * 360))
    assert inspect_clip(film(tmp_path / "a.mp4", [picture] * 25, fps=10)).frozen


def test_a_clip_inside_a_zip(tmp_path):
    with zipfile.ZipFile(tmp_path / "run.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.write(counting(tmp_path / "a.mp4"), "a.mp4")
    with zipfile.ZipFile(tmp_path / "run.zip") as archive, archive.open("a.mp4") as member:
        assert inspect_clip(member).whole
        assert not member.closed
