"""Measure twoseat beside its baselines, and print the table of docs/benchmarks.md."""

import argparse
import os
import platform
import sys
import time
from pkgutil import resolve_name

import psutil

from tools.benchmarks.rows import Unavailable, heading, lines

BENCHMARKS = {
    "window": "live:hold_window",
    "snapshot": "live:snapshot",
    "wake": "live:wake",
    "seats": "seats:measure",
    "kept": "kept_games:measure",
    "rig-time": "rig_time:measure",
    "recording": "recording:measure",
    "logs": "commands:logs",
    "ledgers": "ledgers:measure",
    "start-up": "commands:start_up",
    "simulated": "commands:simulated",
    "scaling": "scaling:measure",
    "history": "history:measure",
    "against": "comparison:measure",
    "controls": "controls:measure",
}


def main() -> None:
    parser = argparse.ArgumentParser("python -m tools.benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(BENCHMARKS))
    names = parser.parse_args().names or list(BENCHMARKS)
    if unknown := [name for name in names if name not in BENCHMARKS]:
        parser.error(f"unknown benchmark {unknown[0]!r}; choose from {', '.join(BENCHMARKS)}")
    began, busy, skipped = time.monotonic(), psutil.cpu_percent(1), []
    print(heading())
    for name in names:
        try:
            rows = resolve_name(f"{__package__}.{BENCHMARKS[name]}")()
        except (Unavailable, ModuleNotFoundError) as reason:
            skipped.append(f"`{name}` was not run: {reason}.")
        else:
            print(*lines(name, rows), sep="\n", flush=True)
    print(
        f"\n{platform.system()} on {platform.machine()}, {os.cpu_count()} cores, "
        f"{psutil.virtual_memory().total / 2**30:.0f} GB, Python {platform.python_version()}. "
        f"Other work kept the machine {busy:.0f}% busy before the run and "
        f"{psutil.cpu_percent(1):.0f}% after it. The run took {time.monotonic() - began:.0f} s.",
        *skipped,
        sep="\n",
    )
    sys.exit(bool(skipped))


if __name__ == "__main__":
    main()
