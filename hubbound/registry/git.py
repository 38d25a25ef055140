"""A registry folder in a git repository."""

import posixpath
import random
import re
import subprocess
from collections.abc import Sequence
from pathlib import Path

from hubbound.errors import HubBoundError
from hubbound.files.text import read_bytes
from hubbound.files.transaction import write_file
from hubbound.machine import Machine
from hubbound.registry.checkout import VERBATIM, Checkout, GitPlace, is_lfs_pointer
from hubbound.registry.deadline import Deadline
from hubbound.registry.folder import FolderRegistry
from hubbound.registry.git_identity import adopt_identity
from hubbound.registry.index import Edit, Index, Release
from hubbound.registry.locations import as_path, is_path
from hubbound.registry.urls import without_credentials

PUSH_ATTEMPTS = 30
#: A push that is refused this often from one commit is not losing a race.
ATTEMPTS_FROM_ONE_COMMIT = 4
_LOST_RACE = (
    b"fetch first|non-fast-forward|cannot lock ref|failed to update ref|reference already exists"
)
_OTHER_HASH = b"does not support this repository's hash algorithm|unexpected capabilities"
_NO_IDENTITY = "git has no user.name and user.email for this folder, so the commit is by HubBound"


class GitRegistry:
    """Publishing commits and pushes."""

    def __init__(self, place: GitPlace, machine: Machine) -> None:
        self.place = place
        self.machine = machine
        self.shown = without_credentials(place.url)
        self.deadline = Deadline(self.shown, machine.listener.notify)
        self._checkout: Checkout | None = None

    def index(self, name: str, constraints: Sequence[str]) -> Index | None:
        return self._folder(self._current()).index(name, constraints)

    def names(self) -> list[str]:
        return self._folder(self._current()).names()

    def archive(self, name: str, release: Release) -> bytes:
        data = self._folder(self._current()).archive(name, release)
        if is_lfs_pointer(data):
            message = f"{self.shown} holds only a Git LFS pointer for {name} {release.version}."
            raise HubBoundError(message, "have its author publish that version again.")
        return data

    def change(self, name: str, edit: Edit, archive: bytes | None = None) -> bool:
        """A push that loses a race is rejected, so the edit is made again on the winner's work."""
        self._checkout = None
        bases: list[str] = []
        variables: dict[str, str] = {}
        for attempt in range(PUSH_ATTEMPTS):
            checkout = Checkout(self.place, self.machine, self.deadline)
            checkout.env |= variables
            base = checkout.clone_registry(may_start_branch=True)
            bases.append(base)
            files = self._folder(checkout).change_unlocked(name, edit, archive)
            if not files:
                return False
            branch = self._branch(checkout)
            verb = "Publish" if archive else "Update"
            is_by_user = adopt_identity(checkout, self._folders_with_identity())
            self._commit(checkout, f"{verb} {name}", files)
            pushed = self._push(checkout, branch)
            if pushed.returncode == 0:
                if not is_by_user:
                    self.machine.listener.notify(_NO_IDENTITY)
                if not base:
                    self._check_new_branch(branch, name)
                return True
            if re.search(_OTHER_HASH, pushed.stderr) and not variables:
                # An older git cannot tell which hash an empty repository uses.
                is_sha1 = checkout.git("rev-parse", "--show-object-format") == "sha1"
                variables["GIT_DEFAULT_HASH"] = "sha256" if is_sha1 else "sha1"
                continue
            is_stuck = bases.count(base) >= ATTEMPTS_FROM_ONE_COMMIT
            if is_stuck or not re.search(_LOST_RACE, pushed.stderr):
                break
            self.deadline.sleep(random.uniform(0, 0.1 * (attempt + 1)))
        raise checkout.failure("push", pushed)

    def _folders_with_identity(self) -> list[Path]:
        """Where the user works, and the registry's repository if that is on this disk."""
        repository = as_path(self.place.url)
        if is_path(repository):
            return [self.machine.cwd, Path(repository)]
        return [self.machine.cwd]

    def _branch(self, checkout: Checkout) -> str:
        if checkout.attempt("symbolic-ref", "HEAD").returncode:
            message = f"{self.place.ref or 'HEAD'} is not a branch of {self.shown}."
            raise HubBoundError(message, "publish to URL#BRANCH.")
        return checkout.git("symbolic-ref", "HEAD").removeprefix("refs/heads/")

    def _commit(self, checkout: Checkout, subject: str, files: dict[str, bytes]) -> None:
        for path in files:
            if path.endswith(".zip"):
                _keep_verbatim(checkout, path)
        checkout.git("add", "--force", "--all")
        for path, data in files.items():
            inside = posixpath.join(self.place.subfolder, path)
            if checkout.attempt("cat-file", "blob", f":0:{inside}").stdout != data:
                message = f"git would not store {inside} in {self.shown} as it is."
                raise HubBoundError(message, "publish to a folder that is in no submodule.")
        checkout.git("commit", "-m", subject)

    def _push(self, checkout: Checkout, branch: str) -> subprocess.CompletedProcess[bytes]:
        options = ("--no-follow-tags", "--recurse-submodules=no")
        return checkout.attempt("push", *options, "--", self.place.url, f"HEAD:refs/heads/{branch}")

    def _check_new_branch(self, branch: str, name: str) -> None:
        """An empty repository may not say which branch its clones will get."""
        self.machine.listener.notify(f"started the branch {branch} in {self.shown}")
        if not self.place.ref and self.index(name, []) is None:
            raise HubBoundError(
                f"{name} was pushed to {branch}, but a clone of {self.shown} gets another branch.",
                f"make {branch} its default branch, or use the address {self.shown}#{branch}.",
            )

    def _current(self) -> Checkout:
        if self._checkout is None:
            checkout = Checkout(self.place, self.machine, self.deadline)
            checkout.clone_registry(may_start_branch=False)
            self._checkout = checkout
        return self._checkout

    def _folder(self, checkout: Checkout) -> FolderRegistry:
        return FolderRegistry(checkout.folder, self.shown, self.machine.listener.notify, True)


def _keep_verbatim(checkout: Checkout, path: str) -> None:
    """Keep other people's clones from converting an archive, too."""
    archive = checkout.folder / path
    attributes = archive.with_name(".gitattributes")
    lines = (read_bytes(attributes) or b"").splitlines()
    rule = f"{archive.name} {VERBATIM}".encode()
    if rule not in lines:
        write_file(attributes, b"\n".join([*lines, rule, b""]))
