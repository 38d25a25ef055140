"""A git repository whose tags are asked for once, however many artifacts came from it."""

from collections.abc import Sequence

from msgspec.structs import replace

from hubbound.machine import Machine
from hubbound.registry.checkout import GitPlace
from hubbound.registry.origin import Origin
from hubbound.source.origin import Fetched
from hubbound.source.remote import artifact_in, empty_checkout, git_address, remembered


class Repository:
    """Lists the tags at once, and fetches only those that are asked for."""

    def __init__(self, url: str, machine: Machine) -> None:
        self._machine = machine
        self._checkout = empty_checkout(GitPlace(url), machine)
        self._fetched: set[str] = set()
        refs = self._checkout.remote_refs()
        #: The commit of each tag, and of each branch.
        self.tags = _under("refs/tags/", refs)
        self.branches = _under("refs/heads/", refs)

    def fetch(self, tags: Sequence[str]) -> None:
        """Get some tags with one request."""
        if missing := [tag for tag in tags if tag not in self._fetched]:
            self._checkout.fetch([f"refs/tags/{tag}" for tag in missing])
            self._fetched.update(missing)

    def contents(self, tags: Sequence[str], subfolder: str) -> list[str]:
        """For each fetched tag, a word that is the same where the folder's files are."""
        return self._checkout.object_ids([f"{self.tags[tag]}:{subfolder}" for tag in tags])

    def artifact(self, tag: str, origin: Origin) -> Fetched:
        """What an origin's folder holds at a fetched tag."""
        commit = self.tags[tag]
        ref = f"refs/tags/{tag}" if origin.ref.startswith("refs/tags/") else tag
        place = self._checkout.place._replace(ref=ref, subfolder=origin.subfolder)
        self._checkout.switch(place, commit)
        found = artifact_in(self._checkout, replace(origin, ref=ref, commit=commit), self._machine)
        return remembered(self._machine, git_address(place), found)


def _under(prefix: str, refs: dict[str, str]) -> dict[str, str]:
    return {ref.removeprefix(prefix): refs[ref] for ref in refs if ref.startswith(prefix)}
