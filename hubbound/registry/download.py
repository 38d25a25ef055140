"""Download a file from a static server."""

from urllib.parse import unquote

import urllib3

from hubbound.errors import HubBoundError
from hubbound.registry.web import Client, HttpRequest, bearer, parse


class Forbidden(HubBoundError):
    """HTTP 403, which some servers also answer for a file that they do not have."""


def download(
    client: Client, url: str, limit: int, token: str = "", variable: str = ""
) -> bytes | None:
    """The body at a URL, or None for a 404. `variable` is where the user would put a token."""
    request = HttpRequest(url, limit=limit, credential=_credential(url, token, variable))
    reply = client.send(request._replace(label=request.shown.rpartition("/")[2]))
    if reply.status == 200:
        return reply.body
    if reply.status in (404, 410):
        return None
    if reply.status not in (401, 403):
        message = f"{request.shown} answered HTTP {reply.status}{reply.reason}."
        step = "try again later" if reply.may_pass else "check the address"
        raise HubBoundError(message, f"{step}, or tell its owner.")
    message = f"{request.shown} refused access (HTTP {reply.status}){reply.reason}."
    hint = "for a registry, add it with `hubbound registry add` to give it a token."
    if variable:
        hint = f"put a valid token in {variable}."
    if reply.status == 403:
        raise Forbidden(message, hint)
    raise HubBoundError(message, hint)


def _credential(url: str, token: str, variable: str) -> str:
    if token:
        return bearer(token, variable, "set it again.")
    if login := parse(url).auth:
        # Latin-1 in and out leaves the bytes as the URL has them.
        return urllib3.make_headers(basic_auth=unquote(login, "latin-1"))["authorization"]
    return ""
