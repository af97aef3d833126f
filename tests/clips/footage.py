"""Small videos whose every frame says which one it is."""

import json
from pathlib import Path

import av
import numpy as np

from clips.encoder import Encoder

WIDTH, HEIGHT = 160, 96


def flat(level, width=WIDTH, height=HEIGHT):
    planes = np.full((height * 3 // 2, width), 128, np.uint8)
    planes[:height] = level
    return planes


def numbered(number, width=WIDTH, height=HEIGHT):
    """The number in binary, as eight upright bars between a black one and a white one."""
    bars = [0, *(number >> bit & 1 for bit in range(8)), 1]
    return flat(16 + 219 * np.array(bars)[np.arange(width) * 10 // width], width, height)


def number_in(grey):
    row = grey[len(grey) // 2]
    bars = [bool(row[int((bar + 0.5) * len(row) / 10)] > 128) for bar in range(10)]
    return sum(lit << bit for bit, lit in enumerate(bars[1:9])) if bars[9] else None


def film(path, pictures, fps=30, **options):
    height, width = pictures[0].shape
    with Encoder(path, width, height * 2 // 3, fps, **options) as encoder:
        for index, picture in enumerate(pictures):
            encoder.add(picture, index / fps)
    return path


def counting(path, frames=90, fps=30, size=(WIDTH, HEIGHT), **options):
    return film(path, [numbered(number, *size) for number in range(frames)], fps, **options)


def film_like_ffmpeg(path, pictures, **container_options):
    """x264's defaults, as the game's clips have: B-frames, and a keyframe only now and then."""
    with av.open(str(path), "w", container_options=container_options) as container:
        stream = container.add_stream("libx264", rate=30, options={"sc_threshold": "0"})
        codec = stream.codec_context
        codec.thread_count = 1  # or the bytes depend on the machine's cores
        codec.height, codec.width = pictures[0].shape[0] * 2 // 3, pictures[0].shape[1]
        for picture in pictures:
            container.mux(stream.encode(av.VideoFrame.from_ndarray(picture, format="yuv420p")))
        container.mux(stream.encode(None))
    return path


def played(path, format="gray"):
    with av.open(str(path)) as container:
        return [(f.time, f.to_ndarray(format=format)) for f in container.decode(video=0)]


def write_capture_times(clip, seconds):
    ticks = [round(at * 10**7) for at in seconds]
    rows = [
        {"schema": 1, "frame": n, "qpcBegin": at, "qpcEnd": at + 900, "qpcFrequency": 10**7}
        for n, at in enumerate(ticks)
    ]
    text = "".join(json.dumps(row) + "\r\n" for row in rows)
    Path(f"{clip}.capture-time.jsonl").write_bytes(text.encode())
