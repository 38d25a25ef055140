"""Open connections to web servers: directly or by a proxy, with the user's certificates."""

import ipaddress
import socket
import ssl
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import unquote
from urllib.request import getproxies, proxy_bypass

import urllib3
from urllib3.util import Url, create_urllib3_context, parse_url

from hubbound.errors import HubBoundError
from hubbound.registry.urls import is_loopback

Site = tuple[str | None, str | None, int]


class Connections:
    """Keeps connections for the next request. `certificates` add to those of the system."""

    def __init__(self, certificates: Sequence[Path]) -> None:
        self.certificates = certificates
        self._managers: dict[Site, urllib3.PoolManager] = {}
        self._opened: list[Any] = []

    def to(self, place: Url) -> urllib3.PoolManager:
        """What sends the requests for an address."""
        site = site_of(place)
        if site not in self._managers:
            self._managers[site] = self._manager(place)
            self._watch(self._managers[site].connection_from_url(place.url))
        return self._managers[site]

    def cut(self) -> None:
        """End every connection, which wakes a thread that still waits on one."""
        for connection in self._opened:
            with suppress(OSError, AttributeError):  # it may have no socket, yet or any more
                connection.sock.shutdown(socket.SHUT_RDWR)

    def _watch(self, pool: Any) -> None:
        kind = pool.ConnectionCls

        def connect(**options: Any) -> Any:
            self._opened.append(kind(**options))
            return self._opened[-1]

        pool.ConnectionCls = connect

    def _manager(self, place: Url) -> urllib3.PoolManager:
        context = None
        if place.scheme == "https" and self.certificates:
            context = _trusting(self.certificates)
        proxy = proxy_for(place)
        if proxy is None:
            return urllib3.PoolManager(ssl_context=context)
        headers = {}
        if proxy.auth:
            headers = urllib3.make_headers(proxy_basic_auth=unquote(proxy.auth, "latin-1"))
        address = proxy._replace(auth=None).url
        return urllib3.ProxyManager(address, proxy_headers=headers, ssl_context=context)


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


def _trusting(certificates: Sequence[Path]) -> ssl.SSLContext:
    context = create_urllib3_context()
    context.load_default_certs()
    for path in certificates:
        try:
            context.load_verify_locations(path)
        except OSError:
            raise HubBoundError(f"{path} holds no certificate.", "correct or remove it.") from None
    return context
