"""HTTP requests that end in time, within a size, and with a credential that stays with its host."""

import io
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urljoin

import urllib3
from urllib3.exceptions import HTTPError, ProtocolError, ProxyError, SSLError
from urllib3.util import Url, parse_url

from hubbound import __version__
from hubbound.errors import HubBoundError
from hubbound.files.text import MB
from hubbound.machine import Listener
from hubbound.registry.connections import Connections, site_of
from hubbound.registry.deadline import Deadline, Overdue
from hubbound.registry.index import MAX_INDEX, Unreachable
from hubbound.registry.urls import is_loopback, without_credentials

CONNECT_SECONDS = 10
#: A server has this long for all its headers, and as long again for each piece of a body.
STEP_SECONDS = 30.0
PIECE = 64 * 1024
ATTEMPTS = 3
BACKOFF_SECONDS = 0.2
MAX_RETRY_AFTER = 30
MAX_REDIRECTS = 5


class HttpRequest(NamedTuple):
    """What to ask a server."""

    url: str
    method: str = "GET"
    headers: Mapping[str, str] = {}
    body: bytes = b""
    #: The Authorization header. It does not follow a redirect to another site.
    credential: str = ""
    #: The most bytes that the answer may have.
    limit: int = MAX_INDEX
    #: The name of its progress bar, if it has one.
    label: str = ""

    @property
    def shown(self) -> str:
        """The address for a message. A query may hold an upload's secret state."""
        return without_credentials(self.url).partition("?")[0][:300]


class Reply(NamedTuple):
    """A server's answer. Of a refusal, only the start of the body is read."""

    #: Where it came from, after any redirects.
    url: str
    status: int
    headers: Mapping[str, str]
    body: bytes

    @property
    def is_ok(self) -> bool:
        """Whether the server did as it was asked."""
        return 200 <= self.status < 300


class _Passing(HubBoundError):
    """A failure that may not happen again."""


class _Unconnected(_Passing, Unreachable):
    """No answer came, but another attempt may get one."""


class Client:
    """Talks to one server, and to those that it points at, under one deadline."""

    def __init__(self, server: str, listener: Listener, certificates: Sequence[Path] = ()) -> None:
        self.listener = listener
        self.deadline = Deadline(server, listener.notify)
        self.connections = Connections(certificates)

    def send(self, request: HttpRequest) -> Reply:
        """The answer to a request, whatever its status. A passing failure is tried again."""
        for attempt in range(ATTEMPTS - 1):
            pause = BACKOFF_SECONDS * 2**attempt
            with suppress(_Passing):
                reply = self._follow(request)
                if reply.status != 429 and reply.status < 500:
                    return reply
                pause = max(pause, self._pause_asked_by(reply, request))
            self.deadline.sleep(pause)
        return self._follow(request)

    def _pause_asked_by(self, reply: Reply, request: HttpRequest) -> float:
        try:
            seconds = urllib3.Retry().parse_retry_after(reply.headers.get("Retry-After", "0"))
        except (HTTPError, ValueError, OverflowError):
            return 0
        busy = f"{request.shown} is busy (HTTP {reply.status})"
        if seconds > MAX_RETRY_AFTER:
            message = f"{busy}, and asks for a wait of over {MAX_RETRY_AFTER} s."
            raise HubBoundError(message, "try again later.")
        if seconds:
            self.listener.notify(f"{busy}: waiting {seconds:.0f} s, as it asks")
        return seconds

    def _follow(self, request: HttpRequest) -> Reply:
        start = parse(request.url)
        if request.credential:
            require_encryption(request.url)
        place = start
        for _ in range(MAX_REDIRECTS + 1):
            is_home = site_of(place) == site_of(start)
            response = self._open(request, place, request.credential if is_home else "")
            target = response.get_redirect_location()
            if not target:
                body = self._body(request, response)
                return Reply(place.url, response.status, response.headers, body)
            response.close()
            place = parse(resolve(place.url, target, request.shown))
            # A body may be a login.
            if request.method != "GET" and site_of(place) != site_of(start):
                message = f"{request.shown} redirects a {request.method} to another server."
                raise HubBoundError(message, "use the address that it has moved to.")
        raise HubBoundError(f"{request.shown} redirects too many times.", "check the address.")

    def _open(self, request: HttpRequest, place: Url, credential: str) -> urllib3.BaseHTTPResponse:
        headers = {"User-Agent": f"hubbound/{__version__}", **request.headers}
        if credential:
            headers["Authorization"] = credential
        body = None
        if request.method != "GET":
            headers["Content-Length"] = str(len(request.body))
            body = io.BytesIO(request.body)  # bytes would have to go within one socket timeout
        seconds = STEP_SECONDS * (1 + len(request.body) // PIECE)
        try:
            send = partial(
                self.connections.to(place).request,
                request.method,
                place._replace(auth=None, fragment=None).url,
                body=body,
                headers=headers,
                timeout=urllib3.Timeout(connect=CONNECT_SECONDS, read=seconds + 1),
                retries=False,
                redirect=False,
                preload_content=False,
            )
            return self.deadline.run(send, seconds)
        except Overdue as error:
            self.connections.cut()
            raise Unreachable(error.cause, error.hint) from None
        except (HTTPError, ValueError) as error:
            raise _no_answer(request.shown, error) from None

    def _body(self, request: HttpRequest, response: urllib3.BaseHTTPResponse) -> bytes:
        if 200 <= response.status < 300:
            return self._whole(request, response)
        try:
            start = self._piece(request, response)
        except (_Passing, Overdue):
            return b""
        response.close()
        return start

    def _whole(self, request: HttpRequest, response: urllib3.BaseHTTPResponse) -> bytes:
        total = response.length_remaining or 0
        body = bytearray()
        try:
            while total <= request.limit and (piece := self._piece(request, response)):
                body += piece
                total = max(total, len(body))
                if request.label:
                    self.listener.progress(request.label, len(body), max(total, len(body) + 1))
        finally:
            if request.label:
                self.listener.progress(request.label, total, total)
        if total > request.limit:
            response.close()
            message = f"{request.shown} is over the limit of {request.limit // MB} MB."
            raise HubBoundError(message, "check the address.")
        return bytes(body)

    def _piece(self, request: HttpRequest, response: urllib3.BaseHTTPResponse) -> bytes:
        try:
            return self.deadline.run(partial(_read_piece, response), STEP_SECONDS)
        except Overdue:
            with suppress(OSError, ValueError, RuntimeError):  # it has ended meanwhile
                response.shutdown()
            raise
        except (HTTPError, ValueError, OverflowError):
            message = f"the download of {request.shown} was cut short or garbled."
            raise _Passing(message, "try again.") from None


def parse(url: str) -> Url:
    """The parts of a web address."""
    with suppress(ValueError):
        place = parse_url(url)
        if place.host:
            return place
    raise HubBoundError(f"{HttpRequest(url).shown} is not a valid URL.", "check the address.")


def resolve(base: str, target: str, server: str) -> str:
    """An address that a server gave in its answer to `base`. It may not drop the encryption."""
    try:
        place = parse_url(urljoin(base, target))
    except ValueError:
        message = f"{server} redirects to something that is not a URL."
        raise HubBoundError(message, "tell its owner.") from None
    if place.scheme not in ("https", parse(base).scheme):
        raise HubBoundError(f"{server} redirects to {place.scheme!s:.20}.", "check the address.")
    return place.url


def is_same_site(one: str, other: str) -> bool:
    """Whether a credential for one address may go to the other."""
    return site_of(parse(one)) == site_of(parse(other))


def require_encryption(url: str) -> None:
    """Refuse an address that would get a credential in the clear."""
    place = parse(url)
    if place.scheme != "https" and not is_loopback(place.host or ""):
        message = f"{HttpRequest(url).shown} would get a credential unencrypted."
        raise HubBoundError(message, "use https.")


def bearer(token: str, subject: str, hint: str) -> str:
    """A token as a credential."""
    if not (token.isascii() and token.isprintable()):
        raise HubBoundError(f"{subject} is not one line of ASCII.", hint)
    return f"Bearer {token}"


def _read_piece(response: urllib3.BaseHTTPResponse) -> bytes:
    piece = bytearray()
    # Unlike `read`, `read1` keeps to its size even if a chunk's length is negative.
    while len(piece) < PIECE and (more := response.read1(PIECE)):
        piece += more
    if not piece and response.length_remaining:
        raise ProtocolError
    return bytes(piece)


def _no_answer(shown: str, error: Exception) -> HubBoundError:
    if isinstance(error, SSLError):
        hint = "set SSL_CERT_FILE to your company's certificates, if it has its own."
        return HubBoundError(f"{shown} failed the TLS check: {error}.", hint)
    if isinstance(error, ProxyError):
        message = f"cannot reach {shown} through the proxy: {_cause(error.original_error)}."
        return _Unconnected(message, "check HTTPS_PROXY, HTTP_PROXY and NO_PROXY.")
    message = f"cannot reach {shown}: {_cause(error)}."
    return _Unconnected(message, "check the address and the network.")


def _cause(error: BaseException) -> str:
    inner = error.__cause__ or error.__context__ or error
    if isinstance(inner, OSError):
        return inner.strerror or str(inner)[:200]
    return "its answer is not valid HTTP"
