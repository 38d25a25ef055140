"""Download a file over HTTP(S), with timeouts, retries and a token that stays with its host."""

import time
from urllib.parse import unquote, urljoin
from urllib.request import getproxies, proxy_bypass

import urllib3
from urllib3.exceptions import HTTPError, LocationValueError, ProtocolError, SSLError
from urllib3.util import Url, parse_url

from hubbound import __version__
from hubbound.errors import HubBoundError
from hubbound.files.text import MB
from hubbound.machine import Listener
from hubbound.registry.index import Unreachable
from hubbound.registry.urls import is_loopback, without_credentials

TIMEOUT = urllib3.Timeout(connect=10, read=20)
ATTEMPTS = 3
MAX_REDIRECTS = 5
MAX_SECONDS = 600


class _Passing(HubBoundError):
    """A failure that may not happen again."""


def download(
    url: str, limit: int, listener: Listener, token: str = "", variable: str = ""
) -> bytes | None:
    """The body at a URL, or None for a 404. `variable` is where the user would put a token."""
    request = _Request(url, limit, listener, variable)
    try:
        request.authorise(token)
        for attempt in range(ATTEMPTS - 1):
            try:
                return request.send()
            except (_Passing, Unreachable):
                time.sleep(0.2 * 2**attempt)
        return request.send()
    except LocationValueError:
        raise HubBoundError(f"{request.shown} is not a valid URL.", "check the address.") from None


class _Request:
    def __init__(self, url: str, limit: int, listener: Listener, variable: str) -> None:
        self.url, self.limit, self.listener, self.variable = url, limit, listener, variable
        self.shown = without_credentials(url)
        self.credentials: dict[str, str] = {}

    def authorise(self, token: str) -> None:
        start = parse_url(self.url)
        if token and not (token.isascii() and token.isprintable()):
            raise HubBoundError(f"{self.variable} is not one line of ASCII.", "set it again.")
        if token:
            self.credentials = {"Authorization": f"Bearer {token}"}
        elif start.auth:
            self.credentials = urllib3.make_headers(basic_auth=unquote(start.auth))
        if self.credentials and start.scheme != "https" and not is_loopback(start.host or ""):
            raise HubBoundError(f"{self.shown} would get a credential unencrypted.", "use https.")

    def send(self) -> bytes | None:
        start = place = parse_url(self.url)
        for _ in range(MAX_REDIRECTS + 1):
            # Redirects are followed here so that no credential leaves its scheme, host and port.
            credentials = self.credentials if _origin(place) == _origin(start) else {}
            with self._open(place, credentials) as response:
                target = response.get_redirect_location()
                if not target:
                    return self._body(response)
            place = parse_url(urljoin(place.url, target))
            if place.scheme not in ("https", start.scheme):
                raise HubBoundError(
                    f"{self.shown} redirects to {place.scheme}.", "check the address."
                )
        raise HubBoundError(f"{self.shown} redirects too many times.", "check the address.")

    def _open(self, place: Url, credentials: dict[str, str]) -> urllib3.BaseHTTPResponse:
        try:
            return _pool(place).request(
                "GET",
                place._replace(auth=None, fragment=None).url,
                headers={"User-Agent": f"hubbound/{__version__}", **credentials},
                timeout=TIMEOUT,
                retries=False,
                redirect=False,
                preload_content=False,
            )
        except SSLError as error:
            hint = "set SSL_CERT_FILE to your company's certificates, if it has its own."
            raise HubBoundError(f"{self.shown} failed the TLS check: {error}.", hint) from None
        except LocationValueError:
            raise
        except HTTPError as error:
            cause = getattr(error.__cause__, "strerror", None) or type(error).__name__
            message = f"cannot reach {self.shown}: {cause}."
            raise Unreachable(message, "check the address and the network.") from None

    def _body(self, response: urllib3.BaseHTTPResponse) -> bytes | None:
        status = response.status
        if status in (404, 410):
            return None
        if status in (401, 403):
            hint = (
                f"put a valid token in {self.variable}."
                if self.variable
                else ("for a registry, add it with `hubbound registry add` to give it a token.")
            )
            raise HubBoundError(f"{self.shown} refused access (HTTP {status}).", hint)
        if status != 200:
            kind = _Passing if status >= 500 or status == 429 else HubBoundError
            raise kind(
                f"{self.shown} answered HTTP {status}.", "try again later, or tell its owner."
            )
        try:
            return self._read(response)
        except HTTPError as error:
            how = "was cut short" if isinstance(error, ProtocolError) else "stalled or was garbled"
            raise _Passing(f"the download of {self.shown} {how}.", "try again.") from None

    def _read(self, response: urllib3.BaseHTTPResponse) -> bytes:
        total = getattr(response, "length_remaining", None) or 0
        label, body = self.shown.rpartition("/")[2], bytearray()
        deadline = time.monotonic() + MAX_SECONDS
        try:
            while total <= self.limit and (chunk := response.read1(256 * 1024)):
                body += chunk
                total = max(total, len(body))
                self.listener.progress(label, len(body), max(total, len(body) + 1))
                if time.monotonic() > deadline:
                    raise HubBoundError(f"{self.shown} took over {MAX_SECONDS} s.", "try again.")
        finally:
            self.listener.progress(label, total, total)
        if total > self.limit:
            message = f"{self.shown} is over the limit of {self.limit // MB} MB."
            raise HubBoundError(message, "check the address.")
        if getattr(response, "length_remaining", None):
            raise ProtocolError
        return bytes(body)


def _origin(url: Url) -> tuple[str | None, str | None, int]:
    return url.scheme, url.host, url.port or (443 if url.scheme == "https" else 80)


def _pool(place: Url) -> urllib3.PoolManager:
    proxy, host = getproxies().get(place.scheme or ""), place.host or ""
    if not proxy or is_loopback(host) or proxy_bypass(host):
        return urllib3.PoolManager()
    address = parse_url(proxy if "://" in proxy else f"http://{proxy}")
    headers = urllib3.make_headers(proxy_basic_auth=unquote(address.auth)) if address.auth else {}
    return urllib3.ProxyManager(address._replace(auth=None).url, proxy_headers=headers)
