"""HTTP requests that end in time, within a size, and with a credential that stays with its host."""

import base64
import io
import ssl
from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from typing import NamedTuple
from urllib.parse import urljoin

import urllib3
from urllib3.exceptions import HTTPError, MaxRetryError, ProtocolError, ProxyError, SSLError
from urllib3.util import Url, parse_url

from hubbound import __version__
from hubbound.errors import HubBoundError
from hubbound.files.text import MB
from hubbound.machine import Listener
from hubbound.registry.connections import Connections, site_of
from hubbound.registry.deadline import Deadline, Overdue
from hubbound.registry.index import MAX_INDEX, Unreachable
from hubbound.registry.reasons import reason_in
from hubbound.registry.retrying import MAX_RETRY_AFTER, PASSING_STATUSES, Retry, wait_asked_in
from hubbound.registry.tls import Certificates, failed_check
from hubbound.registry.urls import is_loopback, secrets_in, without_credentials

CONNECT_SECONDS = 10
#: A server has this long for all its headers, and as long again for each piece of a body.
STEP_SECONDS = 30.0
PIECE = 64 * 1024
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

    @property
    def has_body(self) -> bool:
        """Whether its method is one that sends a body, even an empty one."""
        return self.method not in ("GET", "HEAD")

    @property
    def secrets(self) -> list[str]:
        """What it tells the server that no message may repeat."""
        scheme, _, token = self.credential.partition(" ")
        secrets = [token, *secrets_in(self.url.partition("?")[2])]
        if scheme == "Basic":
            secrets.append(base64.b64decode(token).decode(errors="replace").partition(":")[2])
        if self.method == "POST":
            secrets += secrets_in(self.body.decode())
        return secrets


class Reply(NamedTuple):
    """A server's answer. Of a refusal, only the start of the body is read."""

    #: Where it came from, after any redirects.
    url: str
    status: int
    headers: Mapping[str, str]
    body: bytes
    #: For a refusal, the server's own words, to follow a sentence.
    reason: str
    #: Whether an earlier attempt failed, which may have taken effect all the same.
    is_repeat: bool

    @property
    def is_ok(self) -> bool:
        """Whether the server did as it was asked."""
        return 200 <= self.status < 300

    @property
    def may_pass(self) -> bool:
        """Whether it is a refusal that may not be given later."""
        return self.status in PASSING_STATUSES


class Client:
    """Talks to one server, and to those that it points at, under one deadline."""

    def __init__(
        self, server: str, listener: Listener, certificates: Certificates | None = None
    ) -> None:
        self.listener = listener
        self.deadline = Deadline(server, listener.notify)
        self.connections = Connections(self.deadline, certificates or Certificates())

    def send(self, request: HttpRequest) -> Reply:
        """The answer to a request, whatever its status. A passing failure is tried again."""
        reply = self._follow(request, Retry.pausing_with(partial(self._pause, request)))
        if reply.may_pass and wait_asked_in(reply.headers) > MAX_RETRY_AFTER:
            busy = f"{request.shown} is busy (HTTP {reply.status})"
            message = f"{busy}, and asks for a wait of over {MAX_RETRY_AFTER} s{reply.reason}."
            raise HubBoundError(message, "try again later.")
        return reply

    def _pause(
        self, request: HttpRequest, seconds: float, response: urllib3.BaseHTTPResponse | None
    ) -> None:
        if response and seconds:
            answer = f"{request.shown} answered HTTP {response.status}"
            self.listener.notify(f"{answer}: waiting {seconds:.0f} s")
        self.deadline.sleep(seconds)

    def _follow(self, request: HttpRequest, retry: Retry) -> Reply:
        start = parse(request.url)
        if request.credential:
            require_encryption(request.url)
        place = start
        for _ in range(MAX_REDIRECTS + 1):
            is_home = site_of(place) == site_of(start)
            response = self._open(request, place, request.credential if is_home else "", retry)
            assert isinstance(response.retries, Retry)
            retry = response.retries
            target = response.get_redirect_location()
            if not target:
                return self._reply(request, place, response, retry)
            response.close()
            place = parse(resolve(place.url, target, request.shown))
            # A body may be a login.
            if request.has_body and site_of(place) != site_of(start):
                message = f"{request.shown} redirects a {request.method} to another server."
                raise HubBoundError(message, "use the address that it has moved to.")
        raise HubBoundError(f"{request.shown} redirects too many times.", "check the address.")

    def _open(
        self, request: HttpRequest, place: Url, credential: str, retry: Retry
    ) -> urllib3.BaseHTTPResponse:
        headers = {"User-Agent": f"hubbound/{__version__}", **request.headers}
        if credential:
            headers["Authorization"] = credential
        body = None
        if request.has_body:
            headers["Content-Length"] = str(len(request.body))
            body = io.BytesIO(request.body)  # bytes would have to go within one socket timeout
        seconds = STEP_SECONDS * (1 + len(request.body) // PIECE)
        try:
            return self.connections.to(place, seconds).request(
                request.method,
                place._replace(auth=None, fragment=None).url,
                body=body,
                headers=headers,
                timeout=urllib3.Timeout(connect=CONNECT_SECONDS, read=seconds + 1),
                retries=retry,
                redirect=False,
                preload_content=False,
            )
        except Overdue as error:
            raise Unreachable(error.cause, error.hint) from None
        except MaxRetryError as error:
            raise _no_answer(request.shown, error.reason or error) from None
        except (HTTPError, ValueError) as error:
            raise _no_answer(request.shown, error) from None

    def _reply(
        self, request: HttpRequest, place: Url, response: urllib3.BaseHTTPResponse, retry: Retry
    ) -> Reply:
        reason = ""
        if 200 <= response.status < 300:
            try:
                body = self._whole(request, response)
            except ProtocolError as error:
                response.close()
                return self._follow(request, _after_cut(request, retry, error))
        else:
            body = self._start_of(response)
            reason = reason_in(body, request.secrets + secrets_in(place.query or ""))
        is_repeat = bool(retry.history)
        return Reply(place.url, response.status, response.headers, body, reason, is_repeat)

    def _start_of(self, response: urllib3.BaseHTTPResponse) -> bytes:
        try:
            start = self._piece(response)
        except (ProtocolError, Overdue):
            return b""
        response.close()
        return start

    def _whole(self, request: HttpRequest, response: urllib3.BaseHTTPResponse) -> bytes:
        total = response.length_remaining or 0
        body = bytearray()
        try:
            while total <= request.limit and (piece := self._piece(response)):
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

    def _piece(self, response: urllib3.BaseHTTPResponse) -> bytes:
        try:
            return self.deadline.run(partial(_read_piece, response), STEP_SECONDS)
        except Overdue:
            with suppress(OSError, ValueError, RuntimeError):  # it has ended meanwhile
                response.shutdown()
            raise
        except (HTTPError, ValueError, OverflowError):
            raise ProtocolError from None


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


def _after_cut(request: HttpRequest, retry: Retry, error: ProtocolError) -> Retry:
    """Count a failure in a body, which urllib3 leaves to the one who reads it, and wait."""
    try:
        retry = retry.increment(request.method, error=error)
    except MaxRetryError:
        message = f"the download of {request.shown} was cut short or garbled."
        raise HubBoundError(message, "try again.") from None
    retry.sleep()
    return retry


def _no_answer(shown: str, error: Exception) -> HubBoundError:
    if isinstance(error, SSLError):
        return failed_check(shown, error.args[0])
    if not isinstance(error, ProxyError):
        message = f"cannot reach {shown}: {_cause(error)}."
        return Unreachable(message, "check the address and the network.")
    inner = error.original_error
    if isinstance(inner, SSLError) and isinstance(inner.args[0], ssl.SSLCertVerificationError):
        return failed_check(f"the proxy for {shown}", inner.args[0])
    message = f"cannot reach {shown} through the proxy: {_cause(inner)}."
    return Unreachable(message, "check HTTPS_PROXY, HTTP_PROXY and NO_PROXY.")


def _cause(error: BaseException) -> str:
    # urllib3 gives the first cause as an argument, where it does not raise from it.
    wrapped = (each for each in error.args if isinstance(each, BaseException))
    inner = error.__cause__ or next(wrapped, error)
    if isinstance(inner, OSError):
        return inner.strerror or str(inner)[:200]
    return "its answer is not valid HTTP"
