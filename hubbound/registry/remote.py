"""Sources on other machines that are not registries: a git repository, the URL of a zip."""

from collections.abc import Callable

import msgspec
from msgspec.structs import replace

from hubbound.artifact.archive import MAX_ARCHIVE, read_archive, write_archive
from hubbound.artifact.folder import read_folder
from hubbound.errors import HubBoundError
from hubbound.files.text import sha256
from hubbound.registry.cache import Cache
from hubbound.registry.git import Checkout, GitPlace, parse_git
from hubbound.registry.index import Unreachable
from hubbound.registry.origin import Fetched, Origin
from hubbound.registry.sources import Sources, fetched
from hubbound.registry.urls import without_credentials


def fetch_git(sources: Sources, source: str) -> Fetched:
    """The artifact in a git repository."""
    return _from_git(sources, parse_git(source, sources.machine))


def fetch_url(sources: Sources, url: str) -> Fetched:
    """The artifact in a zip at a URL, which may end in `#sha256=DIGEST`."""
    from hubbound.registry.download import download

    shown, pin = without_credentials(url), url.partition("#sha256=")[2].lower()

    def fetch() -> Fetched:
        data = download(url, MAX_ARCHIVE, sources.machine.listener)
        if data is None:
            raise HubBoundError(f"{shown} was not found (HTTP 404).", "check the address.")
        if pin and sha256(data) != pin:
            raise HubBoundError(f"{shown} does not match that SHA-256.", "tell its author.")
        if data.lstrip()[:1] == b"<":
            hint = "give the zip's own address. For a repository, write git+URL."
            raise HubBoundError(f"{shown} is an HTML page, not a zip.", hint)
        return fetched(read_archive(data, shown), Origin("url", shown))

    return _or_cached(sources, shown, fetch)


def fetch_again(sources: Sources, origin: Origin) -> Fetched:
    """The artifact at a receipt's origin, which is untrusted."""
    if origin.kind == "git":
        url = sources.restored(origin.location).removeprefix("git+")
        return _from_git(sources, GitPlace(url, origin.ref, origin.subfolder))
    if not origin.location.startswith(("http://", "https://")):
        raise HubBoundError(f"{origin.location} is not a web address.", "install it again.")
    return fetch_url(sources, origin.location)


def _from_git(sources: Sources, place: GitPlace) -> Fetched:
    url = without_credentials(place.url)
    origin = Origin("git", sources.portable(url), ref=place.ref, subfolder=place.subfolder)

    def fetch() -> Fetched:
        checkout = Checkout(place, sources.machine)
        artifact = read_folder(checkout.folder, place.subfolder or url.rpartition("/")[2])
        commit = checkout.git("rev-parse", "HEAD")
        return fetched(artifact, replace(origin, commit=commit), checkout.folder)

    found = _or_cached(sources, f"{url}#{place.ref}:{place.subfolder}", fetch)
    return replace(found, origin=replace(origin, commit=found.origin.commit))


def _or_cached(sources: Sources, address: str, fetch: Callable[[], Fetched]) -> Fetched:
    """Fetch and remember. If nothing answers, use what was remembered."""
    cache, question = Cache(sources.machine), f"source {address}"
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
        sources.machine.listener.notify(f"{error.message} Using the cached copy.")
        found = fetched(read_archive(data, address), origin)
    cache.keep_archive(write_archive(found.artifact))
    cache.keep_answer(question, msgspec.json.encode((found.digest, found.origin)))
    return replace(found, is_remote=True)
