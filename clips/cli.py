"""The `clips` command."""

import argparse
import io
import json
import math
import sys
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

from clips.alignment import align
from clips.errors import ClipError


def main(argv: Sequence[str] | None = None) -> int:
    arguments = _parser().parse_args(argv)
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A redirected Windows console cannot encode every file name.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        return _pair(arguments) if arguments.command == "pair" else _inspect(arguments)
    except ClipError as error:
        print(f"clips: {error}", file=sys.stderr)
        return 1


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="clips", description="Pair and inspect video clips.")
    commands = parser.add_subparsers(dest="command", required=True)
    pair = commands.add_parser("pair", help="write two clips side by side, aligned and labelled")
    pair.add_argument("host", type=Path, metavar="HOST.mp4", help="shown on the left")
    pair.add_argument("friend", type=Path, metavar="FRIEND.mp4", help="shown on the right")
    pair.add_argument("--out", type=Path, required=True, metavar="PAIR.mp4")
    pair.add_argument(
        "--offsets",
        type=seconds,
        nargs=2,
        metavar=("HOST", "FRIEND"),
        help="when each clip starts, in seconds (default: from the timing files beside them)",
    )
    pair.add_argument(
        "--labels",
        nargs=2,
        metavar=("LEFT", "RIGHT"),
        help="the captions (default: from the timing files, else host and friend)",
    )
    inspect = commands.add_parser("inspect", help="find truncated, blank and frozen video")
    inspect.add_argument("files", type=Path, nargs="+", metavar="FILE")
    inspect.add_argument("--thorough", action="store_true", help="decode every frame")
    inspect.add_argument("--json", action="store_true", help="print a JSON list")
    return parser


def seconds(text: str) -> float:
    """Parse a number of seconds. argparse shows this function's name for a bad value."""
    if not math.isfinite(value := float(text)):
        raise ValueError(text)
    return value


def _pair(arguments: argparse.Namespace) -> int:
    from clips.pairing import write_pair

    alignment = align(
        arguments.host, arguments.friend, offsets=arguments.offsets, labels=arguments.labels
    )
    paired = write_pair(alignment, arguments.out)
    width, height = paired.size
    print(f"{arguments.out}: {paired.seconds:.2f} s, {width}x{height}, {paired.fps} fps")
    if alignment.basis:
        tracks = alignment.left, alignment.right
        starts = ", ".join(f"{track.label} starts at {track.start:.3f} s" for track in tracks)
        print(f"aligned by {alignment.basis}: {starts}")
    for warning in paired.warnings:
        print(f"warning: {warning}")
    return 0


def _inspect(arguments: argparse.Namespace) -> int:
    from clips.inspection import inspect_clip

    results = [(path, inspect_clip(path, thorough=arguments.thorough)) for path in arguments.files]
    if arguments.json:
        rows = [
            {"file": str(path), "whole": found.whole, **asdict(found)} for path, found in results
        ]
        print(json.dumps(rows, indent=2))
    else:
        for path, found in results:
            state = found.problem or (
                "blank" if found.blank else "frozen" if found.frozen else "ok"
            )
            facts = f"{found.seconds:.2f} s, {found.frames} frames, {found.width}x{found.height}"
            print(f"{path}: {state} ({facts})" if found.frames else f"{path}: {state}")
    return 0 if all(found.whole and not found.blank for _, found in results) else 1
