"""Temporary checkouts of git repositories, in which no setting of the user's alters a byte."""

import os
import re
import subprocess
import weakref
from collections.abc import Sequence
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
    if "=" in ref:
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


def refuse_unsafe_subfolder(subfolder: str) -> None:
    """Refuse a subfolder that is no plain path inside a repository."""
    if subfolder and (why := why_unsafe(subfolder)):
        raise HubBoundError(f"the subfolder {subfolder} {why}.", "correct it.")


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
        refuse_unsafe_subfolder(place.subfolder)
        machine.listener.starting(f"fetching {self.shown}")
        self.env = {**_PATIENCE, **machine.env, **_VARIABLES}
        temporary = TemporaryFolder("hubbound-git-")
        self.root = temporary.path
        self._is_clone = False
        weakref.finalize(self, temporary.remove)

    @property
    def folder(self) -> Path:
        """Where the place's subfolder is."""
        return self.root / self.place.subfolder

    def remote_refs(self) -> dict[str, str]:
        """The commit of each branch and tag of the repository, by the ref's full name."""
        self._init()
        listing = self.git("ls-remote", "--heads", "--tags", "--", self.place.url)
        # An annotated tag has a second line, with its commit.
        lines = (line.partition("\t") for line in listing.split("\n"))
        return {ref.removesuffix("^{}"): commit for commit, _, ref in lines}

    def fetch_source(self) -> str:
        """Check out the place's ref, and return its commit."""
        ref = self.place.ref or "HEAD"
        self._init()
        self.fetch([ref])
        names = [f"{_REMOTE}/{ref}", ref] if self._is_clone else ["FETCH_HEAD"]
        commit = next(filter(None, map(self.commit, names)), "")
        if not commit:
            hint = "name a branch, tag or commit. A folder follows a colon, as in URL#REF:FOLDER."
            raise HubBoundError(f"{self.shown} has no ref {ref}.", hint)
        self.switch(self.place, commit)
        return commit

    def fetch(self, refs: Sequence[str]) -> None:
        """Get the commits of some refs, if possible without their history."""
        if self._is_clone:
            return
        fetched = self.attempt("fetch", "--depth=1", "--", self.place.url, *refs)
        if fetched.returncode:
            if re.search(_OFFLINE, fetched.stderr):
                raise self.failure("fetch", fetched)
            # A server may refuse a shallow fetch or a commit by its id, or use another hash.
            self._remove_files()
            remove_tree(self.root / ".git")
            self._require("clone", self._clone())
            self._is_clone = True

    def object_ids(self, names: Sequence[str]) -> list[str]:
        """The id of each `COMMIT:PATH`, or the word `missing`."""
        asked = os.fsencode("".join(f"{name}\n" for name in names))
        answers = self.attempt("cat-file", "--batch-check=%(objectname)", stdin=asked)
        self._require("cat-file", answers)
        return [line.split()[-1].decode() for line in answers.stdout.splitlines()]

    def switch(self, place: GitPlace, commit: str) -> None:
        """Check out a fetched commit with the repository's own line endings, but with no filter."""
        self.place = place
        # Git would leave an unchanged file as the last commit's attributes made it.
        self._remove_files()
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

    def attempt(self, *arguments: str, stdin: bytes = b"") -> subprocess.CompletedProcess[bytes]:
        """Run git here. No hook, conversion or odd transport of the user's takes part."""
        options = [word for setting in _SETTINGS for word in ("-c", setting)]
        argv = ["git", *options, *arguments]
        run = partial(programs.run, argv, cwd=self.root, stdin=stdin, env=self.env)
        return self.deadline.run(run)

    def git(self, *arguments: str) -> str:
        """Run git here, and fail with its complaint."""
        result = self.attempt(*arguments)
        self._require(arguments[0], result)
        return os.fsdecode(result.stdout).strip()

    def failure(self, action: str, result: subprocess.CompletedProcess[bytes]) -> HubBoundError:
        """The error for a git command that failed."""
        message = f"git {action} of {self.shown} failed: {scrub(programs.complaint(result)):.300}."
        hint = "check the address and your access to it."
        if re.match(r"[\w.-]+:\d+/", self.shown):
            hint += f" For an OCI registry, write oci://{self.shown}."
        elif re.fullmatch(r"[\w-]+:\d[\d.]*", self.shown):
            hint += f" For a version of an artifact, write {self.shown.replace(':', '==')}."
        if re.search(_OFFLINE, result.stderr):
            return Unreachable(message, hint)
        return HubBoundError(message, hint)

    def _require(self, action: str, result: subprocess.CompletedProcess[bytes]) -> None:
        if result.returncode:
            raise self.failure(action, result)

    def _init(self) -> None:
        self.git("init", "--template=")

    def _remove_files(self) -> None:
        for path in self.root.iterdir():
            if path.is_symlink() or not path.is_dir():
                path.unlink()
            elif path.name != ".git":
                remove_tree(path)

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
