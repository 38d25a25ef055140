"""Requests to an OCI registry, signed in as Docker would be."""

import base64
import re
from functools import cached_property
from typing import TypeVar
from urllib.parse import urlencode
from urllib.request import parse_http_list

import msgspec

from hubbound.errors import HubBoundError
from hubbound.machine import Machine
from hubbound.registry import docker
from hubbound.registry.index import Concealed
from hubbound.registry.urls import is_loopback, without_credentials
from hubbound.registry.web import (
    Client,
    HttpRequest,
    Reply,
    bearer,
    is_same_site,
    parse,
    require_encryption,
    resolve,
)

T = TypeVar("T")
TELL = "tell the registry's owner."
MAX_PAGES = 1000
MAX_LISTED = 100_000


class Unsettled(HubBoundError):
    """A refusal of a repeat, or at an address that has ended. An earlier attempt may stand."""


class _Page(msgspec.Struct):
    """Part of a repository's tags, or of the catalog."""

    tags: list[str] | None = None
    repositories: list[str] | None = None


class _Token(msgspec.Struct):
    token: str | None = None
    access_token: str | None = None


class Session:
    """One command's requests to one registry."""

    def __init__(self, location: str, machine: Machine) -> None:
        self.machine = machine
        self.label = without_credentials(location).rstrip("/")
        self.host = self.label.removeprefix("oci://").partition("/")[0]
        self.server = docker.server_of(self.host)
        is_local = is_loopback(parse(f"oci://{self.host}").host or "")
        certificates = docker.certificates_for(self.host, machine)
        scheme = "http" if is_local and not certificates.client else "https"
        self.base = f"{scheme}://{self.server}/v2/"
        self.client = Client(self.label, machine.listener, certificates)
        self._credential = ""
        self._how_to_sign_in = f"sign in with `docker login {self.host}`"

    def send(self, request: HttpRequest, missing_is_fine: bool = False) -> Reply:
        """The registry's answer, if it is no refusal. The URL may be relative to `/v2/`."""
        reply = self.ask(request)
        if reply.is_ok or (reply.status == 404 and missing_is_fine):
            return reply
        # Where the login was accepted, or none was asked for, the refusal is about the name.
        may_conceal = reply.status == 403 or self._credential.startswith("Bearer ")
        raise self._refusal(request, reply, may_conceal)

    def ask(self, request: HttpRequest) -> Reply:
        """The registry's answer, whatever its status, after signing in if it asks for that."""
        reply = self._send(request)
        if reply.status == 400 and b"HTTPS" in reply.body and self.base.startswith("http:"):
            # A registry on loopback may have TLS after all, and this is how it says so.
            self.base = f"https://{self.server}/v2/"
            reply = self._send(request)
        # A server that it redirects to has no claim to the login.
        if reply.status == 401 and is_same_site(reply.url, self.base):
            self._credential = self._meet(reply)
            reply = self._send(request)
        return reply

    def listed(self, url: str) -> set[str] | None:
        """All the pages of a list, or None if there is no such list."""
        listed: set[str] = set()
        seen: set[str] = set()
        while url not in seen and len(seen) < MAX_PAGES and len(listed) < MAX_LISTED:
            reply = self.send(HttpRequest(url), missing_is_fine=not seen)
            if not reply.is_ok:
                return None
            seen.add(url)
            page = self.decode(reply.body, _Page)
            listed.update(each for each in page.tags or page.repositories or () if len(each) < 256)
            link = re.search(r'<([^<>]*)>[^<,]*rel="?next', reply.headers.get("Link", ""))
            if link is None:
                return listed
            url = resolve(reply.url, link[1], self.label)
        raise HubBoundError(f"{self.label} sends a list that does not end.", TELL)

    def decode(self, body: bytes, model: type[T]) -> T:
        """The JSON that the registry sent."""
        try:
            return msgspec.json.decode(body, type=model)
        except (msgspec.DecodeError, ValueError, RecursionError):
            what = "something that no OCI registry would send"
            if body.lstrip().startswith(b"<"):
                what = "an HTML page"
            message = f"{self.label} answered with {what}."
            raise HubBoundError(message, "check the address.") from None

    def _send(self, request: HttpRequest) -> Reply:
        url = resolve(self.base, request.url, self.label)
        credential = self._credential if is_same_site(url, self.base) else ""
        return self.client.send(request._replace(url=url, credential=credential))

    @cached_property
    def _login(self) -> docker.Login | None:
        if login := docker.login_in_variable(self.server, self.machine):
            self._how_to_sign_in = f"the login in {docker.VARIABLE}, which comes before any other"
            return login
        if login := docker.stored_login(self.server, self.machine):
            self._how_to_sign_in += " again, since Docker's stored login was sent"
        return login

    def _meet(self, challenge: Reply) -> str:
        """The credential that a 401 asks for."""
        header = challenge.headers.get("WWW-Authenticate", "")
        offer = re.search(r"(?:^|,)\s?bearer\s+(.*)", header, re.IGNORECASE)
        if offer is None:
            return self._basic()
        if self._login and self._login.registry_token:
            return bearer(self._login.registry_token, "Docker's registrytoken", "sign in again.")
        terms: dict[str, str] = {}
        for term in parse_http_list(offer[1]):
            name, _, value = term.partition("=")
            terms.setdefault(name.strip().lower(), value.strip(' "'))
        if not terms.get("realm"):
            raise HubBoundError(f"{self.label} asks for a token, but not from where.", TELL)
        return self._token(self._token_request(terms))

    def _basic(self) -> str:
        if not self._login:
            return ""
        pair = f"{self._login.user}:{self._login.password}"
        return f"Basic {base64.b64encode(pair.encode()).decode()}"

    def _token_request(self, terms: dict[str, str]) -> HttpRequest:
        realm = resolve(self.base, terms["realm"], self.label)
        asked = [(name, terms[name]) for name in ("service", "scope") if terms.get(name)]
        if self._login and self._login.identity_token:
            require_encryption(realm)
            asked.append(("grant_type", "refresh_token"))
            asked.append(("refresh_token", self._login.identity_token))
            asked.append(("client_id", "hubbound"))
            form = {"Content-Type": "application/x-www-form-urlencoded"}
            return HttpRequest(realm, "POST", form, urlencode(asked).encode())
        # A query, unlike a form, takes each scope by itself.
        query = [("scope", scope) for scope in terms.get("scope", "").split()]
        if terms.get("service"):
            query.append(("service", terms["service"]))
        return HttpRequest(with_query(realm, urlencode(query)), credential=self._basic())

    def _token(self, request: HttpRequest) -> str:
        reply = self.client.send(request)
        if not reply.is_ok:
            raise self._refusal(request, reply, reply.status == 403 and not self._login)
        try:
            given = msgspec.json.decode(reply.body, type=_Token)
        except (msgspec.DecodeError, ValueError, RecursionError):
            given = _Token()
        token = given.token or given.access_token
        if not token:
            raise HubBoundError(f"{request.shown} gave no token for {self.label}.", TELL)
        return bearer(token, f"the token for {self.label}", TELL)

    def _refusal(self, request: HttpRequest, reply: Reply, may_conceal: bool) -> HubBoundError:
        if reply.status not in (401, 403):
            asked = f"{request.method} {request.shown}"
            message = f"{self.label} answered HTTP {reply.status} to {asked}{reply.reason}."
            hint = f"try again later, or {TELL}" if reply.may_pass else TELL
            if reply.is_repeat or reply.status == 404:
                return Unsettled(message, hint)
            return HubBoundError(message, hint)
        message = f"{self.label} refused access (HTTP {reply.status}){reply.reason}."
        hint = f"check the name, and {self._how_to_sign_in}."
        if may_conceal:
            return Concealed(message, hint)
        return HubBoundError(message, hint)


def with_query(url: str, query: str) -> str:
    """An address with more in its query."""
    separator = "&" if "?" in url else "?"
    return f"{url}{separator}{query}"
