"""The tags, manifests and blobs of one OCI repository. Every write is safe to repeat."""

from contextlib import suppress

from hubbound.artifact.archive import MAX_ARCHIVE
from hubbound.errors import HubBoundError
from hubbound.registry.cache import Cache
from hubbound.registry.index import Concealed, Unreachable
from hubbound.registry.oci_image import MANIFEST, digest_of
from hubbound.registry.oci_session import TELL, Session, Unsettled, with_query
from hubbound.registry.web import HttpRequest, Reply, resolve

MAX_UPLOADS = 3


class Repository:
    """`path` is its name in the registry, with the namespace."""

    def __init__(self, session: Session, path: str) -> None:
        self.session = session
        self.path = path
        self.cache = Cache(session.machine)

    def tags(self) -> set[str]:
        """All its tags, which are none if it does not exist."""
        return self.session.listed(f"{self.path}/tags/list") or set()

    def manifest(self, tag: str) -> bytes | None:
        """The manifest at a tag. Docker Hub counts a GET as a pull, but not a HEAD."""
        request = HttpRequest(f"{self.path}/manifests/{tag}", "GET", {"Accept": f"{MANIFEST}, */*"})
        question = f"manifest {self.session.server}/{request.url}"
        if last := self.cache.answer(question):
            head = self.session.ask(request._replace(method="HEAD"))
            if head.is_ok and head.headers.get("Docker-Content-Digest") == digest_of(last):
                return last
        try:
            reply = self.session.send(request, missing_is_fine=True)
        except Concealed as error:  # it has listed the tag, so it does hold the name
            raise HubBoundError(error.cause, error.hint) from None
        if not reply.is_ok:
            return None
        self.cache.keep_answer(question, reply.body)
        return reply.body

    def put_manifest(self, tag: str, manifest: bytes) -> None:
        """Point a tag at a manifest."""
        url = f"{self.path}/manifests/{tag}"
        try:
            self.session.send(HttpRequest(url, "PUT", {"Content-Type": MANIFEST}, manifest))
        except HubBoundError:
            # Where tags are immutable, the repeat of a PUT that was taken is refused.
            with suppress(HubBoundError):
                if self.manifest(tag) == manifest:
                    return
            raise

    def blob(self, digest: str, label: str, missing_is_fine: bool = False) -> Reply:
        """Download a blob, under a progress bar with a label."""
        request = HttpRequest(f"{self.path}/blobs/{digest}", limit=MAX_ARCHIVE, label=label)
        return self.session.send(request, missing_is_fine)

    def put_blob(self, data: bytes) -> None:
        """Upload a blob. An upload's address may end with a PUT that failed, taken or not."""
        digest = digest_of(data)
        headers = {"Content-Type": "application/octet-stream"}
        for upload in range(1, MAX_UPLOADS + 1):
            url = with_query(self._start_upload(), f"digest={digest}")
            try:
                self.session.send(HttpRequest(url, "PUT", headers, data))
                return
            except (Unsettled, Unreachable):
                if self.session.ask(HttpRequest(f"{self.path}/blobs/{digest}", "HEAD")).is_ok:
                    return
                if upload == MAX_UPLOADS:
                    raise

    def _start_upload(self) -> str:
        request = HttpRequest(f"{self.path}/blobs/uploads/", "POST")
        started = self.session.send(request, missing_is_fine=True)
        if not started.is_ok:
            raise HubBoundError(
                f"{self.session.label} has no repository {self.path} (HTTP 404){started.reason}.",
                "check the address, or create that repository. Some registries, such as ECR, "
                "make none on a push.",
            )
        if "Location" not in started.headers:
            raise HubBoundError(f"{self.session.label} did not say where to upload.", TELL)
        return resolve(started.url, started.headers["Location"], self.session.label)
