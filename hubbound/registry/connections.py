"""Open connections to web servers: directly or by a proxy, with the user's certificates."""

import ipaddress
import socket
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any
from urllib.parse import unquote
from urllib.request import getproxies, proxy_bypass

import urllib3
from urllib3.util import Url, parse_url

from hubbound.errors import HubBoundError
from hubbound.registry.deadline import Deadline, Overdue
from hubbound.registry.tls import Certificates, context_for
from hubbound.registry.urls import is_loopback

Site = tuple[str | None, str | None, int]


class Connections:
    """Keeps connections for the next request, and holds each step on one to the deadline."""

    def __init__(self, deadline: Deadline, certificates: Certificates) -> None:
        self.deadline = deadline
        self.certificates = certificates
        self._managers: dict[Site, urllib3.PoolManager] = {}
        self._seconds = 0.0

    def to(self, place: Url, seconds: float) -> urllib3.PoolManager:
        """What sends a request. Connecting, sending and the headers may each take `seconds`."""
        self._seconds = seconds
        site = site_of(place)
        if site not in self._managers:
            self._managers[site] = self._manager(place)
            pool = self._managers[site].connection_from_url(place.url)
            pool.ConnectionCls = _stepping(pool.ConnectionCls, self._step)
        return self._managers[site]

    def _step(self, connection: Any, work: Callable[[], Any]) -> Any:
        try:
            return self.deadline.run(work, self._seconds)
        except Overdue:
            # This wakes the thread that still waits. There may be no socket, yet or any more.
            with suppress(OSError, AttributeError):
                connection.sock.shutdown(socket.SHUT_RDWR)
            raise

    def _manager(self, place: Url) -> urllib3.PoolManager:
        context = context_for(self._certificates_for(place)) if place.scheme == "https" else None
        proxy = proxy_for(place)
        if proxy is None:
            return urllib3.PoolManager(ssl_context=context)
        headers = {}
        if proxy.auth:
            headers = urllib3.make_headers(proxy_basic_auth=unquote(proxy.auth, "latin-1"))
        return urllib3.ProxyManager(
            proxy._replace(auth=None).url,
            proxy_headers=headers,
            proxy_ssl_context=context_for(Certificates()) if proxy.scheme == "https" else None,
            ssl_context=context,
        )

    def _certificates_for(self, place: Url) -> Certificates:
        client = self.certificates.client
        if client and site_of(parse_url(client.server)) != site_of(place):
            return self.certificates._replace(client=None)
        return self.certificates


def _stepping(kind: Any, step: Callable[[Any, Callable[[], Any]], Any]) -> Any:
    """A kind of connection that waits only through `step`, in each of urllib3's attempts."""

    class Connection(kind):  # type: ignore[misc]
        def connect(self) -> None:
            step(self, super().connect)

        def request(self, *arguments: Any, **options: Any) -> None:
            if self.is_closed:  # or one step would run inside another
                self.connect()
            step(self, partial(super().request, *arguments, **options))

        def getresponse(self) -> Any:
            return step(self, super().getresponse)

    return Connection


def site_of(place: Url) -> Site:
    """The scheme, host and port, which a credential never leaves."""
    usual_port = 443 if place.scheme == "https" else 80
    return place.scheme, place.host, place.port or usual_port


def proxy_for(place: Url) -> Url | None:
    """The proxy that the user has set for an address."""
    _, host, port = site_of(place)
    proxies = getproxies()
    key = str(place.scheme) if place.scheme in proxies else "all"
    if key not in proxies or _is_exempt(host or "", port, proxies.get("no", "")):
        return None
    variable = f"{key.upper()}_PROXY"
    hint = f"set {variable} to an HTTP proxy, or add {host} to NO_PROXY."
    address = proxies[key]
    if "://" not in address:
        address = f"http://{address}"
    try:
        proxy = parse_url(address)
    except ValueError:
        raise HubBoundError(f"{variable} is not a valid URL.", hint) from None
    if proxy.scheme not in ("http", "https"):
        message = f"{variable} names a {proxy.scheme} proxy, which HubBound cannot use."
        raise HubBoundError(message, hint)
    return proxy


def _is_exempt(host: str, port: int, exemptions: str) -> bool:
    if is_loopback(host) or proxy_bypass(f"{host}:{port}"):
        return True
    # Docker also takes these two forms, which Python does not.
    for entry in map(str.strip, exemptions.lower().split(",")):
        if entry.startswith("*.") and (
            host.endswith(entry[1:]) or f"{host}:{port}".endswith(entry[1:])
        ):
            return True
        with suppress(ValueError):
            if ipaddress.ip_address(host.strip("[]")) in ipaddress.ip_network(entry, strict=False):
                return True
    return False
