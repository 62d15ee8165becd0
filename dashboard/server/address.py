"""Where the server listens, and the names that it answers to."""

import errno
import ipaddress
import socket
import ssl
from dataclasses import dataclass
from pathlib import Path

from core.errors import InputError
from dashboard.server.links import DEFAULT_HOST, DEFAULT_PORT

_LOOPBACK_NAMES = ("localhost", "127.0.0.1", "::1")
_WILDCARDS = {"0.0.0.0": "127.0.0.1", "::": "::1"}  # each with the way in from this machine


@dataclass(frozen=True)
class Address:
    host: str = DEFAULT_HOST
    port: int = DEFAULT_PORT  # 0 for any free port
    names: tuple[str, ...] = ()  # by which browsers on other machines reach it
    tls_cert: Path | None = None
    tls_key: Path | None = None
    behind_proxy: bool = False

    @property
    def is_loopback(self) -> bool:
        try:
            return ipaddress.ip_address(self.host).is_loopback
        except ValueError:
            return self.host == "localhost"

    @property
    def allowed_hosts(self) -> frozenset[str]:
        """Any other Host header is refused, so a site cannot rebind its own name to this server."""
        names = (*_LOOPBACK_NAMES, _WILDCARDS.get(self.host, self.host), *self.names)
        return frozenset(name.lower() for name in names)

    def url(self, port: int) -> str:
        direct = self.names and not (self.behind_proxy or self.is_loopback)
        host = self.names[0] if direct else _WILDCARDS.get(self.host, self.host)
        scheme = "https" if self.tls_cert else "http"
        return f"{scheme}://[{host}]:{port}" if ":" in host else f"{scheme}://{host}:{port}"

    def listen(self) -> socket.socket:
        self._check()
        family = socket.AF_INET6 if ":" in self.host else socket.AF_INET
        try:
            return socket.create_server((self.host, self.port), family=family)
        except OSError as error:
            if error.errno == errno.EADDRINUSE:
                raise InputError(
                    f"Port {self.port} is in use, perhaps by another RadRisk. "
                    f"Stop that program, or choose another port with --port."
                ) from error
            raise InputError(
                f"Cannot listen on {self.host}, port {self.port}: {error.strerror}. "
                "Check --host and --port."
            ) from error

    def _check(self) -> None:
        if not (self.is_loopback or self.tls_cert or self.behind_proxy):
            raise InputError(
                f"Listening on {self.host} would send patient data over the network unencrypted. "
                "Give --tls-cert and --tls-key, or --behind-proxy if a TLS proxy or a container's "
                "port mapping stands in front."
            )
        for name in self.names:
            if "/" in name or "*" in name or name.count(":") == 1:
                raise InputError(
                    f'--allow-host takes one name, such as radrisk.example.org, not "{name}".'
                )
        if bool(self.tls_cert) != bool(self.tls_key):
            raise InputError("TLS needs both --tls-cert and --tls-key.")
        if self.tls_cert:
            try:
                context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
                context.load_cert_chain(self.tls_cert, self.tls_key, password="")
            except OSError as error:
                raise InputError(
                    f"Cannot use {self.tls_cert} with {self.tls_key}. Give a PEM certificate "
                    "and its own key, without a passphrase."
                ) from error
