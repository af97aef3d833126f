"""The real worker, as if on a far PC: `worker.py AHEAD_MS LINK_PORT WORKER_ARGS...`.

Its clock is that far ahead, and it tells others to reach it at the port of a slow link.
"""

import sys
import time
from unittest.mock import patch

from tools.standins.client import LOOPBACK


def main() -> int:
    ahead_ns, link_port, real_ns = int(sys.argv[1]) * 10**6, sys.argv[2], time.monotonic_ns
    time.monotonic_ns = lambda: real_ns() + ahead_ns
    time.monotonic = lambda: time.monotonic_ns() / 1e9

    from distributed import Worker

    from runner.cluster import cli

    with patch.object(Worker, "address", f"tcp://{LOOPBACK}:{link_port}"):
        return cli.main(["worker", *sys.argv[3:]])


if __name__ == "__main__":
    sys.exit(main())
