"""The command line of `python -m tools.standins`, which it hands on to the world server."""

import argparse
from pathlib import Path
from typing import get_args

from runner.rig.simulated.faults import FAULTS
from runner.rig.simulated.quirks import BootQuirk, Quirks, WindowQuirk
from scenarios.game.overrides import ADDRESSES, CHANNELS, Overrides


def _named_number(text: str) -> tuple[str, int]:
    name, _, number = text.partition("=")
    if name not in (*ADDRESSES, *CHANNELS):
        raise argparse.ArgumentTypeError(f"choose from {', '.join([*ADDRESSES, *CHANNELS])}")
    return name, int(number, 0)


def quirks_of(options: argparse.Namespace) -> Quirks:
    addresses = {name: number for name, number in options.moved if name in ADDRESSES}
    versions = {name: number for name, number in options.moved if name in CHANNELS}
    return Quirks(options.window, options.beside_another, Overrides(addresses, versions))


parser = argparse.ArgumentParser(
    "python -m tools.standins", description="Serve a stand-in rig in a new folder, until Ctrl-C."
)
parser.add_argument("folder", type=Path)
parser.add_argument("--seed", type=int, default=1, metavar="N")
parser.add_argument("--fault", choices=FAULTS, metavar="NAME", help="see runner --list-faults")
parser.add_argument("--quick-boot", action="store_true", help="reach the title menu in a second")
parser.add_argument(
    "--window",
    choices=get_args(WindowQuirk),
    default="none",
    help="what a screen recorder sees of each game; a window needs an X11 display",
)
parser.add_argument(
    "--beside-another",
    choices=get_args(BootQuirk),
    default="boots",
    help="what a game does if it is launched while another boots",
)
parser.add_argument(
    "--moved",
    type=_named_number,
    action="append",
    default=[],
    metavar="NAME=NUMBER",
    help="play an update that moved an address or raised a channel's version: SAVE=0x9A9830",
)
parser.add_argument(
    "--second-pc",
    type=Path,
    metavar="DIR",
    help="also serve this stand-in checkout, as another PC on the same network",
)
parser.add_argument(
    "--clock-ahead",
    type=int,
    action="append",
    default=[],
    metavar="MS",
    help="how far a PC's logged clock is ahead of the real one; once for each PC",
)
