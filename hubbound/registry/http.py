"""A registry folder, read from any static server."""

from collections.abc import Sequence

from hubbound.artifact.archive import MAX_ARCHIVE
from hubbound.errors import HubBoundError
from hubbound.machine import Listener
from hubbound.registry import index as layout
from hubbound.registry.download import Forbidden, download
from hubbound.registry.index import Edit, Index, Release
from hubbound.registry.urls import without_credentials
from hubbound.registry.web import Client


class HttpRegistry:
    """Read-only. `variable` names where `token` came from, for messages."""

    def __init__(self, url: str, listener: Listener, token: str, variable: str) -> None:
        self.url = url.rstrip("/")
        self.token = token
        self.variable = variable
        self.label = without_credentials(self.url)
        self.client = Client(self.label, listener)

    def index(self, name: str, constraints: Sequence[str]) -> Index | None:
        path = layout.index_path(name)
        try:
            data = self._get(path, layout.MAX_INDEX)
        except Forbidden:
            # S3 answers so for a missing file. A server that shuts us out hides its list too.
            if self._is_known_to_lack(name):
                return None
            raise
        return None if data is None else layout.decode_index(data, name, f"{self.label}/{path}")

    def names(self) -> list[str]:
        data = self._require(layout.NAMES_FILE, layout.MAX_INDEX)
        return layout.decode_names(data, f"{self.label}/{layout.NAMES_FILE}")

    def archive(self, name: str, release: Release) -> bytes:
        return self._require(layout.archive_path(name, release.version), MAX_ARCHIVE)

    def change(self, name: str, edit: Edit, archive: bytes | None = None) -> bool:
        raise HubBoundError(
            f"{self.label} is read-only: it is a static server.",
            "publish to the folder or the git repository that it serves.",
        )

    def _is_known_to_lack(self, name: str) -> bool:
        try:
            return name not in self.names()
        except HubBoundError:
            return False

    def _get(self, path: str, limit: int) -> bytes | None:
        return download(self.client, f"{self.url}/{path}", limit, self.token, self.variable)

    def _require(self, path: str, limit: int) -> bytes:
        data = self._get(path, limit)
        if data is None:
            raise HubBoundError(
                f"{self.label}/{path} was not found (HTTP 404).",
                "check the address, and that the server has the whole registry folder.",
            )
        return data
