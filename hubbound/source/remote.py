"""Sources on other machines that are not registries: a git repository, the URL of a zip."""

import re
from collections.abc import Callable
from pathlib import Path

import msgspec
from msgspec.structs import replace

from hubbound.artifact.archive import MAX_ARCHIVE, read_archive, write_archive
from hubbound.errors import HubBoundError
from hubbound.files.text import sha256
from hubbound.machine import Machine
from hubbound.registry.cache import Cache
from hubbound.registry.checkout import Checkout, GitPlace, is_lfs_pointer, parse_git
from hubbound.registry.deadline import Deadline
from hubbound.registry.index import Unreachable
from hubbound.registry.origin import Origin
from hubbound.registry.urls import without_credentials
from hubbound.source.local import fetch_folder
from hubbound.source.origin import Fetched, fetched, portable, restored


def fetch_git(source: str, machine: Machine, base: Path | None) -> Fetched:
    """The artifact in a git repository."""
    return _from_git(parse_git(source, machine), machine, base)


def checked_out(place: GitPlace, machine: Machine) -> Checkout:
    """The files of a git repository. They stay as long as the result does."""
    deadline = Deadline(without_credentials(place.url), machine.listener.notify)
    checkout = Checkout(place, machine, deadline)
    checkout.fetch_source()
    return checkout


def repository_name(url: str) -> str:
    """The last word of a git URL."""
    return re.split(r"[/:\\]", url.rstrip("/"))[-1].removesuffix(".git")


def fetch_url(url: str, machine: Machine) -> Fetched:
    """The artifact in a zip at a URL, which may end in `#sha256=DIGEST`."""
    from hubbound.registry.download import download
    from hubbound.registry.web import Client

    shown = without_credentials(url)
    pin = url.partition("#sha256=")[2].lower()

    def fetch() -> Fetched:
        data = download(Client(shown, machine.listener), url, MAX_ARCHIVE)
        if data is None:
            raise HubBoundError(f"{shown} was not found (HTTP 404).", "check the address.")
        if pin and sha256(data) != pin:
            raise HubBoundError(f"{shown} does not match that SHA-256.", "tell its author.")
        if data.lstrip()[:1] == b"<":
            hint = "give the zip's own address. For a repository, write git+URL."
            raise HubBoundError(f"{shown} is an HTML page, not a zip.", hint)
        return fetched(read_archive(data, shown), Origin("url", shown))

    return _or_cached(machine, shown, fetch)


def fetch_again(origin: Origin, machine: Machine, base: Path | None) -> Fetched:
    """The artifact at a receipt's origin, which is untrusted."""
    if origin.kind == "git":
        url = restored(origin.location, base).removeprefix("git+")
        return _from_git(GitPlace(url, origin.ref, origin.subfolder), machine, base)
    if not origin.location.startswith(("http://", "https://")):
        raise HubBoundError(f"{origin.location} is not a web address.", "install it again.")
    return fetch_url(origin.location, machine)


def _from_git(place: GitPlace, machine: Machine, base: Path | None) -> Fetched:
    url = without_credentials(place.url)
    origin = Origin("git", portable(url, base), ref=place.ref, subfolder=place.subfolder)

    def fetch() -> Fetched:
        checkout = checked_out(place, machine)
        at_commit = replace(origin, commit=checkout.commit("HEAD"))
        label = place.subfolder or repository_name(url)
        found = fetch_folder(checkout.folder, label, at_commit, machine)
        for path, data in found.artifact.files.items():
            if is_lfs_pointer(data):
                message = f"{url} keeps {path} in Git LFS, which HubBound does not fetch."
                raise HubBoundError(message, "clone it yourself, and install that folder.")
        return found

    found = _or_cached(machine, f"{url}#{place.ref}:{place.subfolder}", fetch)
    return replace(found, origin=replace(origin, commit=found.origin.commit))


def _or_cached(machine: Machine, address: str, fetch: Callable[[], Fetched]) -> Fetched:
    """Fetch and remember. If nothing answers, use what was remembered."""
    cache = Cache(machine)
    question = f"source {address}"
    try:
        found = fetch()
    except Unreachable as error:
        try:
            digest, origin = msgspec.json.decode(
                cache.answer(question) or b"", type=tuple[str, Origin]
            )
        except msgspec.DecodeError:
            raise error from None
        data = cache.archive(digest)
        if data is None:
            raise
        machine.listener.notify(f"{error.message} Using the cached copy.")
        found = fetched(read_archive(data, address), origin)
    cache.keep_archive(write_archive(found.artifact))
    cache.keep_answer(question, msgspec.json.encode((found.digest, found.origin)))
    return replace(found, is_remote=True)
