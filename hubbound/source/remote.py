"""Sources on other machines that are not registries: a git repository, the URL of a zip."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path

import msgspec
from msgspec.structs import replace

from hubbound.artifact.archive import MAX_ARCHIVE, read_archive, write_archive
from hubbound.errors import HubBoundError
from hubbound.files.text import sha256
from hubbound.machine import Machine
from hubbound.registry.cache import Cache
from hubbound.registry.checkout import (
    Checkout,
    GitPlace,
    is_lfs_pointer,
    parse_git,
    refuse_unsafe_subfolder,
)
from hubbound.registry.deadline import Deadline
from hubbound.registry.index import Unreachable
from hubbound.registry.locations import is_git, is_path
from hubbound.registry.origin import Origin
from hubbound.registry.urls import without_credentials
from hubbound.source.contents import offers_hooks, refuse_collection
from hubbound.source.local import fetch_folder, is_source
from hubbound.source.origin import Fetched, fetched, portable, restored


def fetch_git(source: str, machine: Machine, base: Path | None) -> Fetched:
    """The artifact in a git repository."""
    return _from_git(parse_git(source, machine), machine, base)


def empty_checkout(place: GitPlace, machine: Machine) -> Checkout:
    """A folder for the files of a git repository. They stay as long as the result does."""
    deadline = Deadline(without_credentials(place.url), machine.listener.notify)
    return Checkout(place, machine, deadline)


def checked_out(place: GitPlace, machine: Machine) -> Checkout:
    """The same, with the files of the place's ref."""
    checkout = empty_checkout(place, machine)
    checkout.fetch_source()
    return checkout


def git_place(origin: Origin, base: Path | None) -> GitPlace:
    """The place that a receipt's origin names, which is untrusted."""
    refuse_unsafe_subfolder(origin.subfolder)
    url = restored(origin.location, base).removeprefix("git+")
    return GitPlace(url, origin.ref, origin.subfolder)


def git_address(place: GitPlace) -> str:
    """`URL#REF:FOLDER`, without credentials."""
    return f"{without_credentials(place.url)}#{place.ref}:{place.subfolder}"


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
        return _from_git(git_place(origin, base), machine, base)
    if not origin.location.startswith(("http://", "https://")):
        raise HubBoundError(f"{origin.location} is not a web address.", "install it again.")
    return fetch_url(origin.location, machine)


def _from_git(place: GitPlace, machine: Machine, base: Path | None) -> Fetched:
    url = without_credentials(place.url)
    origin = Origin("git", portable(url, base), ref=place.ref, subfolder=place.subfolder)

    def fetch() -> Fetched:
        checkout = empty_checkout(place, machine)
        return artifact_in(checkout, replace(origin, commit=checkout.fetch_source()), machine)

    found = _or_cached(machine, git_address(place), fetch)
    return replace(found, origin=replace(origin, commit=found.origin.commit))


def artifact_in(checkout: Checkout, origin: Origin, machine: Machine) -> Fetched:
    """The artifact in a checkout's subfolder."""
    name = repository_name(checkout.shown)
    label = origin.subfolder or name
    if not offers_hooks(checkout.folder):
        address_of = partial(_address_in, checkout)
        refuse_collection(f"{label} is no artifact, but", checkout.folder, label, address_of)
        if origin.subfolder and not is_source(checkout.folder):
            lead = f"{label} is no artifact, but the repository"
            refuse_collection(lead, checkout.root, name, address_of)
    found = fetch_folder(checkout.folder, label, origin, machine)
    for path, data in found.artifact.files.items():
        if is_lfs_pointer(data):
            message = f"{checkout.shown} keeps {path} in Git LFS, which HubBound does not fetch."
            raise HubBoundError(message, "clone it yourself, and install that folder.")
    return found


def _address_in(checkout: Checkout, folder: Path) -> str:
    subfolder = "/".join(folder.relative_to(checkout.root).parts)
    address = git_address(checkout.place._replace(subfolder=subfolder)).rstrip(":#")
    return address if is_git(address) and not is_path(address) else f"git+{address}"


def remembered(machine: Machine, address: str, found: Fetched) -> Fetched:
    """Keep what was fetched from an address, for a time when that does not answer."""
    cache = Cache(machine)
    cache.keep_archive(write_archive(found.artifact))
    cache.keep_answer(f"source {address}", msgspec.json.encode((found.digest, found.origin)))
    return replace(found, is_remote=True)


def _or_cached(machine: Machine, address: str, fetch: Callable[[], Fetched]) -> Fetched:
    """Fetch and remember. If nothing answers, use what was remembered."""
    cache = Cache(machine)
    try:
        found = fetch()
    except Unreachable as error:
        try:
            digest, origin = msgspec.json.decode(
                cache.answer(f"source {address}") or b"", type=tuple[str, Origin]
            )
        except msgspec.DecodeError:
            raise error from None
        data = cache.archive(digest)
        if data is None:
            raise
        machine.listener.notify(f"{error.message} Using the cached copy.")
        found = fetched(read_archive(data, address), origin)
    return remembered(machine, address, found)
