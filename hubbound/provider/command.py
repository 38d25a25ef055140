"""The command that a registration runs. Every form that was ever released must stay ours."""

import re
import shlex
from pathlib import Path

from hubbound.machine import Machine
from hubbound.provider.adapter import ScopeFile

# A missing launcher is no error: with the store deleted, the agent keeps working.
_DIRECT = """sh -c '[ ! -f "$0" ] || . "$0"'"""
# Walks up from $0 to the nearest launcher $1, never past the git top or into another user's
# folder. One at the git top wins: $1 is written from there, so in a monorepo the root's entry
# and a package's entry each find their own store.
_SEARCH = (
    """sh -c 'cd -P -- "$0" || exit 0; d=$PWD f=; while :; do """
    """[ ! -f "$d/$1" ] || { [ -n "$f" ] && [ ! -e "$d/.git" ]; } || f=$d/$1; """
    """[ ! -e "$d/.git" ] && d=${d%/*} && [ -O "$d" ] || break; done; """
    """[ -z "$f" ] || exec sh "$f" "$2" "$3"'"""
)
_ACTIVE_IN_QUOTES = r'[\\"$`]'


class Launcher:
    """Writes and recognises the commands that start one store's launcher for one provider."""

    def __init__(self, provider: str, start: str, any_start: str = "") -> None:
        self._provider = provider
        self._start = start
        self._ours = re.compile(rf"{any_start or re.escape(start)} {re.escape(provider)} (\w+)")

    def command(self, trigger: str) -> str:
        """One simple command, since Cursor may append a here-document to it."""
        return f"{self._start} {self._provider} {trigger}"

    def trigger_of(self, command: object) -> str | None:
        """The trigger of a command that is ours in whole, else None."""
        match = self._ours.fullmatch(command) if isinstance(command, str) else None
        return match[1] if match else None


def project_launcher(provider: str, file: ScopeFile, store: str, prefix: str) -> Launcher:
    """For a store at `store` in a project that is at `prefix` in its git repository."""
    direct = f'{_DIRECT} "{file.root}/{store}/run"'
    search = f'{_SEARCH} "{file.root}" '
    launcher = re.escape(f"{store}/run")
    # The project may have moved inside its repository since the entry was written.
    moved = rf"(?:[\w@%+=:,./-]*/)?{launcher}|'(?:[^']|'\"'\"')*/{launcher}'"
    start = search + shlex.quote(f"{prefix}{store}/run") if file.search_up else direct
    return Launcher(provider, start, f"(?:{re.escape(direct)}|{re.escape(search)}(?:{moved}))")


def user_launcher(provider: str, store: Path, machine: Machine) -> Launcher:
    """For the user's store, named from `${HOME}` where it can be."""
    run = store / "run"
    if not run.is_relative_to(machine.home):
        return Launcher(provider, f"{_DIRECT} {shlex.quote(str(run))}")
    inside = re.sub(_ACTIVE_IN_QUOTES, r"\\\g<0>", str(run.relative_to(machine.home)))
    usual, tilde = f'{_DIRECT} "${{HOME}}/{inside}"', f'{_DIRECT} ~/"{inside}"'
    # Gemini and Qwen paste the value of ${HOME} into the text, where the shell reads it again.
    start = tilde if re.search(_ACTIVE_IN_QUOTES, str(machine.home)) else usual
    return Launcher(provider, start, f"(?:{re.escape(usual)}|{re.escape(tilde)})")


def is_any_launcher(command: str) -> bool:
    """Whether a command starts some HubBound store, of any scope."""
    return command.startswith((f"{_DIRECT} ", f"{_SEARCH} ")) and "/run" in command
