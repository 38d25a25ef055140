"""What may be said or stored of a URL, and where a credential may go."""

import ipaddress
import re
from urllib.parse import unquote_plus

_USER = re.compile(r"(?<=://)[^/\s]*@")
_SECRET_PARAMETER = re.compile(r"token|sig|key|secret|cred|auth|pass|^x-amz-|^x-goog-", re.I)


def without_credentials(url: str) -> str:
    """A URL fit for a receipt or a message. An SSH user name is no secret, and is needed."""
    is_ssh = url.startswith(("ssh://", "git+ssh://"))
    url = _USER.sub(lambda user: user[0] if is_ssh and ":" not in user[0] else "", url)
    address, hash_mark, fragment = url.partition("#")
    base, _, query = address.partition("?")
    kept = [p for p in query.split("&") if p and not _SECRET_PARAMETER.search(p.partition("=")[0])]
    if kept:
        base += "?" + "&".join(kept)
    return base + hash_mark + fragment


def secrets_in(query: str) -> list[str]:
    """The values in a query or a form that are credentials, as they are sent and as meant."""
    pairs = (part.partition("=") for part in query.split("&"))
    sent = [value for name, _, value in pairs if _SECRET_PARAMETER.search(name)]
    return [*sent, *map(unquote_plus, sent)]


def scrub(text: str) -> str:
    """Another program's message without the credentials of any URL in it."""
    return re.sub(r"\b\w+://[^\s'\"]+", lambda url: without_credentials(url[0]), text)


def is_loopback(host: str) -> bool:
    """Whether a host is this machine, so that plain HTTP exposes nothing."""
    try:
        return host == "localhost" or ipaddress.ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return False
