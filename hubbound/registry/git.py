"""Git repositories, through the `git` program: as a source, and as a registry."""

import os
import random
import re
import shutil
import subprocess
import tempfile
import time
import weakref
from pathlib import Path
from typing import NamedTuple

from hubbound.errors import HubBoundError
from hubbound.files import programs
from hubbound.files.paths import why_unsafe
from hubbound.machine import Machine
from hubbound.registry.folder import FolderRegistry
from hubbound.registry.index import Edit, Index, Release, Unreachable
from hubbound.registry.urls import scrub, without_credentials

PUSH_ATTEMPTS = 30
_OFFLINE = "resolve host|to connect|onnection refused|timed out|unreachable|not appear|not exist"
_LOST_RACE = (
    "fetch first|non-fast-forward|cannot lock ref|failed to update ref|reference already exists"
)


class GitPlace(NamedTuple):
    """A repository, and a ref and a folder in it."""

    url: str
    ref: str = ""
    subfolder: str = ""


def parse_git(text: str, machine: Machine) -> GitPlace:
    """Read `URL#REF:FOLDER`, `URL#ref=REF&path=FOLDER` or `git+URL@REF#subdirectory=FOLDER`."""
    url, _, fragment = text.removeprefix("git+").partition("#")
    ref, _, subfolder = fragment.partition(":")
    if "=" in fragment:
        options = dict(part.partition("=")[::2] for part in fragment.split("&"))
        if unknown := options.keys() - {"ref", "path", "subdirectory"}:
            raise HubBoundError(f"a git URL has no option {min(unknown)}.", "write URL#REF:FOLDER.")
        ref = options.get("ref", "")
        subfolder = options.get("path") or options.get("subdirectory", "")
    pinned = re.fullmatch(r"(\w+://[^/]*/[^@]*|.*\.git|[./][^@]*(?=@[^/]+$))@([^@]+)", url)
    if pinned and not ref:
        url, ref = pinned.groups()
    if not re.match(r"\w+://|[\w.-]+@[\w.-]+:|-", url):
        url = str(machine.path(url))
    return GitPlace(url, ref, subfolder.strip("/").removeprefix("./"))


class Checkout:
    """One commit of a repository, in a temporary folder that goes when this object does."""

    def __init__(self, place: GitPlace, machine: Machine, to_push: bool = False) -> None:
        self.shown = without_credentials(place.url)
        # Receipts arrive by git pull, and git takes a leading dash for an option.
        if place.url.startswith("-") or place.ref.startswith(("-", "+")) or ":" in place.ref:
            raise HubBoundError(f"{self.shown} is not a usable git URL and ref.", "correct it.")
        if place.subfolder and (why := why_unsafe(place.subfolder)):
            raise HubBoundError(f"the subfolder {place.subfolder} {why}.", "correct it.")
        self.env = {**machine.env, "LC_ALL": "C", "GIT_LFS_SKIP_SMUDGE": "1"}
        self.root = Path(tempfile.mkdtemp(prefix="hubbound-git-")).resolve()
        weakref.finalize(self, shutil.rmtree, self.root, ignore_errors=True)
        if to_push:
            # Links become plain files, so nothing that we write can leave the clone.
            branch = ["--branch", place.ref] if place.ref else []
            rest = ["-c", "core.symlinks=false", *branch, "--", place.url, "."]
            cloned = self.attempt("clone", "--depth=1", *rest)
            if cloned.returncode and b"shallow" in cloned.stderr:  # a static server cannot
                cloned = self.attempt("clone", *rest)
            if cloned.returncode:
                raise self.failure("clone", cloned)
        else:
            self._fetch(place)
        self.folder = self.root / place.subfolder
        if not self.folder.resolve().is_relative_to(self.root):
            raise HubBoundError(f"{place.subfolder} links out of {self.shown}.", "tell its owner.")

    def _fetch(self, place: GitPlace) -> None:
        self.git("init")
        if self.attempt("fetch", "--depth=1", "--", place.url, place.ref or "HEAD").returncode == 0:
            self.git("checkout", "FETCH_HEAD")
            return
        # A server may refuse a shallow fetch, or a commit by its id.
        self.git("fetch", "--tags", "--", place.url, "+refs/heads/*:refs/remotes/origin/*")
        if not place.ref:
            self.git("fetch", "--", place.url, "HEAD")
        names = [f"origin/{place.ref}", place.ref] if place.ref else ["FETCH_HEAD"]
        if all(self.attempt("checkout", "--detach", name, "--").returncode for name in names):
            raise HubBoundError(
                f"{self.shown} has no ref {place.ref}.", "name a branch, tag or commit."
            )

    def attempt(self, *arguments: str) -> subprocess.CompletedProcess[bytes]:
        """Run git here. No hook, line-ending rule or odd transport of the user's takes part."""
        settings = (
            f"core.hooksPath={os.devnull}",
            "core.autocrlf=false",
            "protocol.ext.allow=never",
        )
        options = [word for setting in settings for word in ("-c", setting)]
        return programs.run(["git", *options, *arguments], cwd=self.root, env=self.env)

    def git(self, *arguments: str) -> str:
        """Run git here, and fail with its complaint."""
        result = self.attempt(*arguments)
        if result.returncode:
            raise self.failure(arguments[0], result)
        return result.stdout.decode(errors="replace").strip()

    def failure(self, action: str, result: subprocess.CompletedProcess[bytes]) -> HubBoundError:
        """The error for a git command that failed."""
        is_offline = re.search(_OFFLINE, result.stderr.decode(errors="replace"))
        return (Unreachable if is_offline else HubBoundError)(
            f"git {action} of {self.shown} failed: {scrub(programs.complaint(result))}.",
            "check the address and your access to it.",
        )


class GitRegistry:
    """A registry folder in a git repository. Publishing commits and pushes."""

    def __init__(self, place: GitPlace, machine: Machine) -> None:
        self.place, self.machine = place, machine
        self._checkout: Checkout | None = None

    def index(self, name: str) -> Index | None:
        return self._folder().index(name)

    def names(self) -> list[str]:
        return self._folder().names()

    def archive(self, name: str, release: Release) -> bytes:
        return self._folder().archive(name, release)

    def change(self, name: str, edit: Edit, archive: bytes | None = None) -> bool:
        """A push that loses a race is rejected, so the edit is made again on the winner's work."""
        for attempt in range(PUSH_ATTEMPTS):
            checkout = self._checkout = Checkout(self.place, self.machine, to_push=True)
            if not self._folder().change_unlocked(name, edit, archive):
                return False
            if checkout.attempt("var", "GIT_COMMITTER_IDENT").returncode:
                checkout.git("config", "user.name", "HubBound")
                checkout.git("config", "user.email", "hubbound@localhost")
            checkout.git("add", "--force", "--all")
            checkout.git("commit", "-m", f"{'Publish' if archive else 'Update'} {name}")
            pushed = checkout.attempt("push", "origin", "HEAD")
            if pushed.returncode == 0:
                return True
            if not re.search(_LOST_RACE, pushed.stderr.decode(errors="replace")):
                break
            time.sleep(random.uniform(0, 0.1 * (attempt + 1)))
        raise checkout.failure("push", pushed)

    def _folder(self) -> FolderRegistry:
        checkout = self._checkout = self._checkout or Checkout(
            self.place, self.machine, to_push=True
        )
        return FolderRegistry(checkout.folder, checkout.shown, self.machine.listener.notify, True)
