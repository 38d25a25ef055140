"""Temporary checkouts of git repositories, in which no setting of the user's alters a byte."""

import os
import re
import subprocess
import weakref
from functools import partial
from pathlib import Path
from typing import NamedTuple

from hubbound.errors import HubBoundError
from hubbound.files import programs
from hubbound.files.paths import remove_tree, why_unsafe
from hubbound.files.temporary import TemporaryFolder
from hubbound.machine import Machine
from hubbound.registry.deadline import Deadline
from hubbound.registry.index import Unreachable
from hubbound.registry.locations import is_path
from hubbound.registry.urls import scrub, without_credentials

#: The attributes that switch off every way in which git converts a file.
VERBATIM = "-text -filter -ident -working-tree-encoding"
# Not `origin`, for which the user may have settings.
_REMOTE = "hubbound"
_SETTINGS = (
    # Git for Windows knows this name too.
    "core.hooksPath=/dev/null",
    "core.attributesFile=/dev/null",
    "core.autocrlf=false",
    "core.eol=lf",
    "core.fsmonitor=false",
    "core.sparseCheckout=false",
    "submodule.recurse=false",
    "maintenance.auto=false",
    "protocol.ext.allow=never",
)
_VARIABLES = {"LC_ALL": "C", "GIT_ATTR_NOSYSTEM": "1"}
# By itself git waits for ever on a web server that has stalled.
_PATIENCE = {"GIT_HTTP_LOW_SPEED_LIMIT": "10", "GIT_HTTP_LOW_SPEED_TIME": "60"}
# Git has one exit status for all failures, so only its words tell them apart.
_OFFLINE = (
    b"resolve host|to connect|onnection refused|timed out|too slow|unreachable|not appear|not exist"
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
    if is_path(url) and not url.startswith("-"):
        url = machine.path(url).as_posix()
    return GitPlace(url, ref, subfolder.strip("/").removeprefix("./"))


def is_lfs_pointer(data: bytes) -> bool:
    """Whether a file only says where Git LFS keeps the real one."""
    return len(data) < 1024 and data.startswith(b"version https://git-lfs.github.com/spec/")


class Checkout:
    """A temporary folder for one commit of a repository. It goes when this object does."""

    def __init__(self, place: GitPlace, machine: Machine, deadline: Deadline) -> None:
        self.place = place
        self.deadline = deadline
        self.shown = without_credentials(place.url)
        # Receipts arrive by git pull, and git takes a leading dash for an option.
        is_option = place.url.startswith("-") or place.ref.startswith(("-", "+"))
        if is_option or ":" in place.ref or "\0" in place.url + place.ref:
            raise HubBoundError(f"{self.shown} is not a usable git URL and ref.", "correct it.")
        if place.subfolder and (why := why_unsafe(place.subfolder)):
            raise HubBoundError(f"the subfolder {place.subfolder} {why}.", "correct it.")
        machine.listener.starting(f"fetching {self.shown}")
        self.env = {**_PATIENCE, **machine.env, **_VARIABLES}
        temporary = TemporaryFolder("hubbound-git-")
        self.root = temporary.path
        self.folder = self.root / place.subfolder
        weakref.finalize(self, temporary.remove)

    def fetch_source(self) -> None:
        """Check out the ref with the repository's own line endings, but with no filter."""
        ref = self.place.ref or "HEAD"
        self.git("init", "--template=")
        fetched = self.attempt("fetch", "--depth=1", "--", self.place.url, ref)
        names = ["FETCH_HEAD"]
        if fetched.returncode:
            if re.search(_OFFLINE, fetched.stderr):
                raise self.failure("fetch", fetched)
            # A server may refuse a shallow fetch or a commit by its id, or use another hash.
            remove_tree(self.root / ".git")
            self._require("clone", self._clone())
            names = [f"{_REMOTE}/{ref}", ref]
        commit = next(filter(None, map(self.commit, names)), "")
        if not commit:
            raise HubBoundError(f"{self.shown} has no ref {ref}.", "name a branch, tag or commit.")
        self._check_out(commit, "-filter", links=True)
        if not Path(os.path.realpath(self.folder)).is_relative_to(self.root):
            message = f"{self.place.subfolder} links out of {self.shown}."
            raise HubBoundError(message, "tell its owner.")

    def clone_registry(self, may_start_branch: bool) -> str:
        """Check out the branch byte for byte, and return its commit, or nothing if it has none."""
        ref = self.place.ref
        branch = [f"--branch={ref}"] if ref else []
        cloned = self._shallow_clone(*branch)
        if ref and b"not found in upstream" in cloned.stderr:
            self._require("clone", self._shallow_clone())
            if not may_start_branch and self.git("for-each-ref", "--count=1"):
                hint = "check its name, or publish to it to create it."
                raise HubBoundError(f"{self.shown} has no branch {ref}.", hint)
            self.git("symbolic-ref", "HEAD", f"refs/heads/{ref}")
        else:
            self._require("clone", cloned)
        commit = self.commit("HEAD")
        # Links become plain files, so nothing that we write can leave the clone.
        self._check_out(commit, VERBATIM, links=False)
        return commit

    def commit(self, name: str) -> str:
        """The commit that a name means, or nothing."""
        found = self.attempt("rev-parse", "--verify", "--quiet", f"{name}^{{commit}}")
        return found.stdout.decode().strip()

    def attempt(self, *arguments: str) -> subprocess.CompletedProcess[bytes]:
        """Run git here. No hook, conversion or odd transport of the user's takes part."""
        options = [word for setting in _SETTINGS for word in ("-c", setting)]
        argv = ["git", *options, *arguments]
        return self.deadline.run(partial(programs.run, argv, cwd=self.root, env=self.env))

    def git(self, *arguments: str) -> str:
        """Run git here, and fail with its complaint."""
        result = self.attempt(*arguments)
        self._require(arguments[0], result)
        return os.fsdecode(result.stdout).strip()

    def failure(self, action: str, result: subprocess.CompletedProcess[bytes]) -> HubBoundError:
        """The error for a git command that failed."""
        message = f"git {action} of {self.shown} failed: {scrub(programs.complaint(result)):.300}."
        hint = "check the address and your access to it."
        if re.search(_OFFLINE, result.stderr):
            return Unreachable(message, hint)
        return HubBoundError(message, hint)

    def _require(self, action: str, result: subprocess.CompletedProcess[bytes]) -> None:
        if result.returncode:
            raise self.failure(action, result)

    def _shallow_clone(self, *options: str) -> subprocess.CompletedProcess[bytes]:
        cloned = self._clone("--depth=1", *options)
        if cloned.returncode and b"shallow" in cloned.stderr:  # a static server cannot
            return self._clone(*options)
        return cloned

    def _clone(self, *options: str) -> subprocess.CompletedProcess[bytes]:
        always = ("--no-checkout", "--template=", f"--origin={_REMOTE}")
        return self.attempt("clone", *always, *options, "--", self.place.url, ".")

    def _check_out(self, commit: str, attributes: str, links: bool) -> None:
        # This file overrides every .gitattributes.
        overrides = self.root / ".git/info/attributes"
        overrides.parent.mkdir(exist_ok=True)
        overrides.write_bytes(f"* {attributes}\n".encode())
        if commit:
            setting = f"core.symlinks={links}"
            self._require("checkout", self.attempt("-c", setting, "reset", "--hard", commit))
