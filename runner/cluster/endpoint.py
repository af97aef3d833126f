"""Where the scheduler is, and the keys to reach it with. Refuses before any connection is made.

Whoever can talk to a scheduler or a worker can run any code on every rig.
"""

import ssl
from dataclasses import dataclass
from ipaddress import ip_address
from pathlib import Path
from urllib.parse import urlsplit

DEFAULT_PORT = 8786
LOOPBACK = "127.0.0.1"
CA, CERT, KEY = "ca.pem", "cert.pem", "key.pem"


class BadEndpoint(Exception):
    """The address or the keys cannot be used."""


def is_loopback(host: str | None) -> bool:
    """Host names are not looked up, since a name can resolve to any address."""
    try:
        return ip_address(host or "").is_loopback
    except ValueError:
        return False


@dataclass(frozen=True)
class Endpoint:
    host: str
    port: int
    keys: Path | None

    @classmethod
    def parse(cls, address: str, keys: Path | None) -> Endpoint:
        try:
            parts = urlsplit(address.strip() if "://" in address else f"//{address.strip()}")
            host, port = parts.hostname, DEFAULT_PORT if parts.port is None else parts.port
        except ValueError as error:
            raise BadEndpoint(f"{address!r} is not HOST:PORT: {error}") from None
        extras = parts.path.strip("/") or parts.query or parts.fragment or "@" in parts.netloc
        if not host or extras or parts.scheme not in ("", "tcp", "tls"):
            raise BadEndpoint(f"{address!r} is not HOST:PORT, tcp://HOST:PORT or tls://HOST:PORT")
        host = LOOPBACK if host == "localhost" else host
        if keys is None and not is_loopback(host):
            raise BadEndpoint(
                f"{host} is beyond loopback, and workers run whatever they are sent, so mutual "
                f"TLS is required: give --tls DIR, a folder with {CA}, {CERT} and {KEY}"
            )
        if parts.scheme == ("tcp" if keys else "tls"):
            raise BadEndpoint("tls:// addresses go with --tls DIR, and tcp:// ones without")
        if keys:
            _try_keys(keys)
        return cls(host, port, keys and keys.resolve())

    @property
    def protocol(self) -> str:
        return "tls" if self.keys else "tcp"

    def __str__(self) -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host
        return f"{self.protocol}://{host}:{self.port}"


def _try_keys(folder: Path) -> None:
    if missing := [name for name in (CA, CERT, KEY) if not (folder / name).is_file()]:
        raise BadEndpoint(f"mutual TLS needs {', '.join(missing)} in {folder}")
    try:
        context = ssl.create_default_context(cafile=folder / CA)
        context.load_cert_chain(folder / CERT, folder / KEY, password="")
    except OSError as error:
        need = f"they must be PEM files, and {KEY} the key of {CERT}, with no passphrase"
        raise BadEndpoint(f"the keys in {folder} cannot be used ({error}); {need}") from None
