"""An OCI registry: one repository for each artifact, one tag for each version."""

import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import urljoin, urlsplit

import msgspec
import oras.auth
import oras.container
import oras.provider
import requests
from requests.adapters import HTTPAdapter
from urllib3 import Retry

from hubbound.artifact.archive import MAX_ARCHIVE
from hubbound.errors import HubBoundError
from hubbound.files.lock import file_locked
from hubbound.files.text import indented_json, sha256
from hubbound.machine import Machine
from hubbound.registry.index import (
    MAX_INDEX,
    Edit,
    Index,
    Release,
    Unreachable,
    decode_index,
)
from hubbound.registry.urls import is_loopback

MANIFEST = "application/vnd.oci.image.manifest.v1+json"
CONFIG = "application/vnd.hubbound.index.v1+json"
LAYER = "application/vnd.hubbound.artifact.v1+zip"
_ANNOTATION = "hubbound.index"


class _Impatient(HTTPAdapter):
    """oras sets no timeout, and its own retries take over two minutes."""

    def send(self, request: requests.PreparedRequest, *args: Any, **options: Any) -> Any:
        return super().send(request, *args, **{**options, "timeout": (10, 60)})


class OciRegistry:
    """oras supplies the session, Docker's stored credentials and the token exchange."""

    def __init__(self, location: str, machine: Machine) -> None:
        self.label, self.machine = location.rstrip("/"), machine
        self.host, _, prefix = self.label.removeprefix("oci://").partition("/")
        self.prefix = f"{prefix}/" if prefix else ""
        is_local = is_loopback(urlsplit(f"//{self.host}").hostname or "")
        self.client = oras.provider.Registry(self.host, insecure=is_local)
        retries = Retry(
            2, backoff_factor=0.2, status_forcelist=(429, 500, 502, 503, 504), raise_on_status=False
        )
        self.client.session.mount(f"{self.client.prefix}://", _Impatient(max_retries=retries))
        self.base = f"{self.client.prefix}://{self.host}/v2/"
        self._authorisation: dict[str, str] = {}

    def index(self, name: str) -> Index | None:
        index = Index(1, name, [])
        for tag in self._tags(name):
            if re.fullmatch(r"\d+\.\d+\.\d+", tag):
                index = index.holding(self._release(name, tag))
        return index if index.releases else None

    def names(self) -> list[str]:
        inside = [r for r in self._list("_catalog", "repositories") if r.startswith(self.prefix)]
        names = [repository.removeprefix(self.prefix) for repository in inside]
        return [name for name in names if "/" not in name]

    def archive(self, name: str, release: Release) -> bytes:
        path = f"{self.prefix}{name}/blobs/sha256:{release.sha256}"
        return self._body(self._request("GET", path), MAX_ARCHIVE)

    def change(self, name: str, edit: Edit, archive: bytes | None = None) -> bool:
        lock = self.machine.state / "locks" / f"{sha256(f'{self.label}/{name}'.encode())}.lock"
        with file_locked(lock, self.label, self.machine.listener.notify):
            index = self.index(name) or Index(1, name, [])
            release = edit(index)
            if release is None or release == index.release(release.version):
                return False
            data = self.archive(name, release) if archive is None else archive
            manifest = self._upload(name, release, data)
            if index.release(release.version) is None:
                self._claim(name, release, manifest)
            self._tag(name, release.version, manifest)
            return True

    def _claim(self, name: str, release: Release, manifest: bytes) -> None:
        """OCI has no compare-and-swap. Of two who tag first and look second, one sees the other."""
        start = f"claim-{release.version}-"
        own = start + release.sha256[:16]
        self._tag(name, own, manifest)
        if any(tag.startswith(start) and tag != own for tag in self._tags(name)):
            raise HubBoundError(
                f"someone else is publishing other bytes as {name} {release.version}.",
                "raise the version and publish again.",
            )

    def _upload(self, name: str, release: Release, archive: bytes) -> bytes:
        """Upload a release's blobs, and return its manifest."""
        entry = indented_json(Index(1, name, [release]))
        title = {"org.opencontainers.image.title": f"{name}-{release.version}.zip"}
        manifest = {
            "schemaVersion": 2,
            "mediaType": MANIFEST,
            "config": self._blob(name, CONFIG, entry),
            "layers": [{**self._blob(name, LAYER, archive), "annotations": title}],
            "annotations": {_ANNOTATION: entry.decode()},
        }
        return msgspec.json.encode(manifest)

    def _blob(self, name: str, media_type: str, data: bytes) -> dict[str, Any]:
        digest = f"sha256:{sha256(data)}"
        started = self._request("POST", f"{self.prefix}{name}/blobs/uploads/")
        target = started.headers.get("Location", "")
        target += f"{'&' if '?' in target else '?'}digest={digest}"
        self._request("PUT", target, data, "application/octet-stream")
        return {"mediaType": media_type, "digest": digest, "size": len(data)}

    def _tag(self, name: str, tag: str, manifest: bytes) -> None:
        self._request("PUT", f"{self.prefix}{name}/manifests/{tag}", manifest, MANIFEST)

    def _tags(self, name: str) -> list[str]:
        return list(self._list(f"{self.prefix}{name}/tags/list", "tags"))

    def _release(self, name: str, tag: str) -> Release:
        where = f"{self.label}/{name}:{tag}"
        annotations = self._json(self._request("GET", f"{self.prefix}{name}/manifests/{tag}")).get(
            "annotations"
        )
        entry = annotations.get(_ANNOTATION) if isinstance(annotations, dict) else None
        release = decode_index(str(entry).encode(), name, where).release(tag)
        if release is None:
            raise HubBoundError(f"{where} holds another version.", "tell the registry's owner.")
        return release

    def _list(self, path: str, key: str) -> Iterator[str]:
        for _ in range(1000):
            response = self._request("GET", path, missing_is_fine=True)
            if response.status_code == 404:
                return
            yield from map(str, self._json(response).get(key) or ())
            path = response.links.get("next", {}).get("url", "")
            if not path:
                return

    def _json(self, response: requests.Response) -> dict[str, Any]:
        body = self._body(response, MAX_INDEX)
        try:
            return msgspec.json.decode(body, type=dict[str, Any])
        except msgspec.DecodeError:
            what = (
                "an HTML page" if body.lstrip().startswith(b"<") else "something that is not JSON"
            )
            raise HubBoundError(
                f"{self.label} answered with {what}.", "check the address."
            ) from None

    def _body(self, response: requests.Response, limit: int) -> bytes:
        body = bytearray()
        try:
            for chunk in response.iter_content(256 * 1024):
                body += chunk
                if len(body) > limit:
                    raise HubBoundError(
                        f"{self.label} sent too much.", "tell the registry's owner."
                    )
        except requests.RequestException:
            raise HubBoundError(
                f"a download from {self.label} was cut short.", "try again."
            ) from None
        return bytes(body)

    def _request(
        self,
        method: str,
        path: str,
        data: bytes = b"",
        media_type: str = "",
        missing_is_fine: bool = False,
    ) -> requests.Response:
        url = urljoin(self.base, path)
        is_own_host = url.startswith(self.base)
        headers = {"Accept": f"{MANIFEST}, */*", **({"Content-Type": media_type} if data else {})}

        def send() -> requests.Response:
            whole = {**headers, **(self._authorisation if is_own_host else {})}
            return self.client.session.request(method, url, data=data, headers=whole, stream=True)

        try:
            response = send()
            if response.status_code == 401 and is_own_host:
                self._authorise(response)
                response = send()
        except requests.RequestException as error:
            message = f"cannot reach {self.label} ({type(error).__name__})."
            raise Unreachable(message, "check the address and the network.") from None
        status = response.status_code
        if status in (401, 403):
            hint = f"sign in with `docker login {self.host}`."
            raise HubBoundError(f"{self.label} refused access (HTTP {status}).", hint)
        if status >= 400 and not (status == 404 and missing_is_fine):
            message = f"{self.label} answered HTTP {status} to {method} {urlsplit(url).path}."
            raise HubBoundError(message, "try again later, or tell the registry's owner.")
        return response

    def _authorise(self, challenge: requests.Response) -> None:
        is_basic = challenge.headers.get("Www-Authenticate", "").lower().startswith("basic")
        backend = oras.auth.get_auth_backend(  # type: ignore[no-untyped-call]
            "basic" if is_basic else "token", self.client.session, self.client.prefix == "http"
        )
        moved = self.machine.env.get("DOCKER_CONFIG")
        config = (
            self.machine.path(moved) if moved else self.machine.home / ".docker"
        ) / "config.json"
        container = oras.container.Container(f"{self.host}/hubbound/any", registry=self.host)
        try:
            backend.load_configs(container, [str(config)] if config.is_file() else None)
            self._authorisation, _ = backend.authenticate_request(challenge, {})
        except AttributeError:  # how oras says that it found no password
            self._authorisation = {}
        except (ValueError, KeyError):
            hint = f"check {config}, or sign in with `docker login {self.host}`."
            raise HubBoundError(f"the credentials for {self.host} cannot be used.", hint) from None
