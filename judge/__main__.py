"""Where the `judge` command starts."""

import gc
import sys


def start() -> int:
    # What is imported lives until the end, so collecting among it only slows a short command.
    gc.disable()
    from judge.cli import main

    gc.freeze()
    gc.set_threshold(100_000)  # a verdict builds many small records, and few cycles
    gc.enable()
    return main()


if __name__ == "__main__":
    sys.exit(start())
