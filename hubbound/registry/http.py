"""A registry folder, read from any static server."""

from hubbound.artifact.archive import MAX_ARCHIVE
from hubbound.errors import HubBoundError
from hubbound.machine import Listener
from hubbound.registry import index as layout
from hubbound.registry.download import download
from hubbound.registry.index import Edit, Index, Release
from hubbound.registry.urls import without_credentials


class HttpRegistry:
    """Read-only. `variable` names where `token` came from, for messages."""

    def __init__(self, url: str, listener: Listener, token: str, variable: str) -> None:
        self.url, self.listener = url.rstrip("/"), listener
        self.token, self.variable = token, variable
        self.label = without_credentials(self.url)

    def index(self, name: str) -> Index | None:
        path = layout.index_path(name)
        data = self._get(path, layout.MAX_INDEX)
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

    def _get(self, path: str, limit: int) -> bytes | None:
        return download(f"{self.url}/{path}", limit, self.listener, self.token, self.variable)

    def _require(self, path: str, limit: int) -> bytes:
        data = self._get(path, limit)
        if data is None:
            raise HubBoundError(
                f"{self.label}/{path} was not found (HTTP 404).",
                "check the address, and that the server has the whole registry folder.",
            )
        return data
