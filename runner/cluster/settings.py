"""Dask's settings, the same for the caller, the scheduler and the workers."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import dask.config
from distributed import Security

from runner.cluster.endpoint import CA, CERT, KEY, LOOPBACK, Endpoint

CONNECT_SECONDS = 10
# Dask always opens an HTTP port. Ours is on loopback and serves nothing.
NO_DASHBOARD: dict[str, Any] = {"dashboard": False, "dashboard_address": f"{LOOPBACK}:0"}
SETTINGS = {
    "distributed.scheduler.http.routes": [],
    "distributed.worker.http.routes": [],
    "distributed.scheduler.allowed-failures": 0,
    "distributed.scheduler.work-stealing": False,
    "distributed.scheduler.worker-ttl": "60s",
    "distributed.worker.profile.enabled": False,  # it would take CPU from the games
    "distributed.comm.timeouts.connect": f"{CONNECT_SECONDS}s",
}


@contextmanager
def configured(endpoint: Endpoint) -> Iterator[Security]:
    for name in ("distributed", "distributed.client"):  # we say what is lost, without tracebacks
        logging.getLogger(name).setLevel(logging.CRITICAL)
    files = {}
    if keys := endpoint.keys:
        files["tls_ca_file"] = str(keys / CA)
        for role in ("client", "scheduler", "worker"):
            files |= {f"tls_{role}_cert": str(keys / CERT), f"tls_{role}_key": str(keys / KEY)}
    with dask.config.set(SETTINGS):
        yield Security(require_encryption=bool(keys), **files)
