"""The command that a registration runs. Every form that was ever released must stay ours."""

import re
import shlex
from pathlib import Path
from typing import NamedTuple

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


class Launcher(NamedTuple):
    """Writes and recognises the commands that start one store's launcher for one provider."""

    provider: str
    #: What a command has before the provider's name. The first is the one to write.
    starts: tuple[str, ...]
    #: The searching form up to its launcher, and that launcher's path in the project.
    search: tuple[str, str] | None = None

    def command(self, trigger: str) -> str:
        """One simple command, since Cursor may append a here-document to it."""
        return f"{self.starts[0]} {self.provider} {trigger}"

    def trigger_of(self, command: object) -> str | None:
        """The trigger of a command that is ours in whole, else None."""
        rest, _, trigger = command.rpartition(" ") if isinstance(command, str) else ("", "", "")
        start, _, provider = rest.rpartition(" ")
        is_ours = provider == self.provider and (start in self.starts or self._has_moved(start))
        return trigger if is_ours and trigger.isidentifier() else None

    def _has_moved(self, start: str) -> bool:
        """The project may have been elsewhere in its repository when the entry was written."""
        if self.search is None or not start.startswith(self.search[0]):
            return False
        word = start.removeprefix(self.search[0])
        path = word[1:-1].replace("'\"'\"'", "'") if word.startswith("'") else word
        return shlex.quote(path) == word and f"/{path}".endswith(f"/{self.search[1]}")


def project_launcher(provider: str, file: ScopeFile, store: str, prefix: str) -> Launcher:
    """For a store at `store` in a project that is at `prefix` in its git repository."""
    direct = f'{_DIRECT} "{file.root}/{store}/run"'
    search = f'{_SEARCH} "{file.root}" '
    start = search + shlex.quote(f"{prefix}{store}/run") if file.search_up else direct
    return Launcher(provider, (start, direct), (search, f"{store}/run"))


def user_launcher(provider: str, store: Path, machine: Machine) -> Launcher:
    """For the user's store, named from `${HOME}` where it can be."""
    run = store / "run"
    if not run.is_relative_to(machine.home):
        return Launcher(provider, (f"{_DIRECT} {shlex.quote(str(run))}",))
    inside = re.sub(_ACTIVE_IN_QUOTES, r"\\\g<0>", str(run.relative_to(machine.home)))
    starts = (f'{_DIRECT} "${{HOME}}/{inside}"', f'{_DIRECT} ~/"{inside}"')
    # Gemini and Qwen paste the value of ${HOME} into the text, where the shell reads it again.
    is_awkward = re.search(_ACTIVE_IN_QUOTES, str(machine.home))
    return Launcher(provider, starts[::-1] if is_awkward else starts)


def is_any_launcher(command: str) -> bool:
    """Whether a command starts some HubBound store, of any scope."""
    return command.startswith((f"{_DIRECT} ", f"{_SEARCH} ")) and "/run" in command
