#!/usr/bin/env python3
"""Print the state of the repository, which becomes context. Outside one it is silent."""

from __future__ import annotations

import os
import subprocess

# Take no lock from under the user, and start no program that the repository names.
GIT = ("git", "--no-optional-locks", "-c", "core.fsmonitor=false", "-c", "color.ui=never")


def git(*arguments: str) -> list[str]:
    """The lines that git prints, or none if it fails or is not installed."""
    try:
        done = subprocess.run([*GIT, *arguments], capture_output=True, check=True)
    except (OSError, subprocess.CalledProcessError):
        return []
    return [line.decode(errors="replace") for line in done.stdout.splitlines()]


def count(option: str) -> int:
    """An option as a whole number that git can take."""
    return int(min(max(float(os.environ[f"HUBBOUND_OPTION_{option}"]), 0), 1_000_000))


def main() -> None:
    """The branch, the changes and the last commits."""
    # Windows would otherwise prefer a git.exe that lies in the project.
    os.environ["NODEFAULTCURRENTDIRECTORYINEXEPATH"] = "1"
    if git("rev-parse", "--is-inside-work-tree") != ["true"]:
        return
    branch = git("symbolic-ref", "--short", "HEAD")
    if not branch:
        branch = ["detached at", *git("rev-parse", "--short", "HEAD")]
    print("Git branch:", *branch)
    if changes := git("status", "--short"):
        most = count("CHANGES")
        heading = f"Uncommitted changes ({len(changes)}, at most {most} shown):"
        print(heading, *changes[:most], sep="\n")
    else:
        print("The working tree is clean.")
    if commits := git("log", f"-n{count('COMMITS')}", "--no-show-signature", "--format=%h %s"):
        print("Last commits:", *commits, sep="\n")


if __name__ == "__main__":
    main()
