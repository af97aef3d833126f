"""Serve a stand-in rig in a new folder, until Ctrl-C."""

import argparse
import time
from contextlib import suppress
from pathlib import Path

from runner.rig.config import RIG_FILE
from tools.standins.checkout import standin_rig

parser = argparse.ArgumentParser(
    "python -m tools.standins",
    description=__doc__,
    epilog="--seed N, --fault NAME and --quick-boot go to the world server.",
)
parser.add_argument("folder", type=Path)
options, server_options = parser.parse_known_args()
if options.folder.exists():
    parser.error(f"{options.folder} exists; name a new folder")
with suppress(KeyboardInterrupt), standin_rig(options.folder, server_options) as standins:
    print(f"In another terminal: runner FILE --rig {standins.checkout / RIG_FILE}", flush=True)
    while True:
        time.sleep(60)
