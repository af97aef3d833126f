"""The command line of `python -m tools.standins`, which it hands on to the world server."""

import argparse
from pathlib import Path

from runner.rig.simulated.faults import FAULTS

parser = argparse.ArgumentParser(
    "python -m tools.standins", description="Serve a stand-in rig in a new folder, until Ctrl-C."
)
parser.add_argument("folder", type=Path)
parser.add_argument("--seed", type=int, default=1, metavar="N")
parser.add_argument("--fault", choices=FAULTS, metavar="NAME", help="see runner --list-faults")
parser.add_argument("--quick-boot", action="store_true", help="reach the title menu in a second")
