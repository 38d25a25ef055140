"""The command that a registration runs. Every form that was ever released must stay ours."""

import re
import shlex
from pathlib import Path
from typing import Literal, NamedTuple

from hubbound.machine import Machine
from hubbound.provider.adapter import Adapter, ScopeFile
from hubbound.provider.windows import (
    StorePath,
    Windows,
    command_for,
    every_command,
    is_windows_launcher,
)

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
#: Words that every form holds, and that no format has to escape.
SIGNATURE = ("hubbound", "run")
_ACTIVE_IN_QUOTES = r'[\\"$`]'
#: The systems on which a command must run.
Systems = Literal["posix", "windows", "all"]


class Launcher(NamedTuple):
    """Writes and recognises the commands that start one store's launcher for one provider."""

    provider: str
    #: What a POSIX command has before the provider's name. The first is the one to write.
    starts: tuple[str, ...]
    #: The searching form up to its launcher, and that launcher's path in the project.
    search: tuple[str, str] | None = None
    route: StorePath | None = None
    windows: Windows | None = None
    systems: Systems = "posix"

    @property
    def serves_windows(self) -> bool:
        """Whether the commands that it writes are meant to run there."""
        return bool(self.route and self.windows) and self.systems != "posix"

    @property
    def plain(self) -> "Launcher":
        """The same, writing the commands of 0.1.0."""
        return self._replace(systems="posix")

    def command(self, trigger: str) -> str:
        """To sh it ends in one simple command, since Cursor may append a here-document."""
        words = f"{self.provider} {trigger}"
        posix = f"{self.starts[0]} {words}"
        if not (self.route and self.windows) or self.systems == "posix" or self.windows.key:
            return posix
        if self.systems == "windows" and "sh" not in self.windows.shells:
            posix = ""
        return command_for(self.windows, self.route, words, posix)

    def windows_command(self, trigger: str) -> str:
        """What goes under the agent's own key for Windows, if anything does."""
        if not (self.route and self.windows and self.windows.key) or self.systems == "posix":
            return ""
        return command_for(self.windows, self.route, f"{self.provider} {trigger}")

    def trigger_of(self, command: object) -> str | None:
        """The trigger of a command that is ours in whole, in any system's form, else None."""
        if not isinstance(command, str):
            return None
        if not is_windows_launcher(command):
            return self._posix_trigger(command)
        posix = _posix_part(command)
        pairs = re.findall(r" ([\w.-]+)(?= (\w+))", command)
        triggers = [trigger for provider, trigger in pairs if provider == self.provider]
        if not triggers or (posix and self._posix_trigger(posix) != triggers[-1]):
            return None
        trigger: str = triggers[-1]
        return trigger if self.wrote(command, trigger, posix) else None

    def wrote(self, command: object, trigger: str, posix: str) -> bool:
        """Whether a command is a Windows form of ours. `posix` is the one that goes with it."""
        if self.route is None or not isinstance(command, str):
            return False
        if command in (self.command(trigger), self.windows_command(trigger)):
            return True
        words = f"{self.provider} {trigger}"
        routes = {self.route}
        if moved := self._moved_to(posix.removesuffix(f" {words}")):
            routes.add(self.route._replace(from_top=moved.removesuffix("/run")))
        return any(command in every_command(route, words, posix) for route in routes)

    def _posix_trigger(self, command: str) -> str | None:
        rest, _, trigger = command.rpartition(" ")
        start, _, provider = rest.rpartition(" ")
        if provider != self.provider or not trigger.isidentifier():
            return None
        if start in self.starts or self._moved_to(start):
            return trigger
        return None

    def _moved_to(self, start: str) -> str:
        """The project may have been elsewhere in its repository when the entry was written."""
        if self.search is None or not start.startswith(self.search[0]):
            return ""
        word = start.removeprefix(self.search[0])
        path = word[1:-1].replace("'\"'\"'", "'") if word.startswith("'") else word
        if shlex.quote(path) == word and f"/{path}".endswith(f"/{self.search[1]}"):
            return path
        return ""


def _posix_part(command: str) -> str:
    found = re.search(r";exec ((?:/bin/)?sh -c .*)", command, re.DOTALL)
    return found[1] if found else ""


def project_launcher(
    adapter: Adapter, file: ScopeFile, store: str, from_top: str, systems: Systems
) -> Launcher:
    """For a store that is at `store` in its project, and at `from_top` in its git repository."""
    direct = f'{_DIRECT} "{file.root}/{store}/run"'
    search = f'{_SEARCH} "{file.root}" '
    start = direct
    route = StorePath(file.root.strip("${.}"), store)
    if adapter.windows and adapter.windows.starts_in_root:
        route = StorePath("", store)
    if file.search_up:
        start = search + shlex.quote(f"{from_top}/run")
        route = route._replace(from_top=from_top)
    searching = (search, f"{store}/run")
    return Launcher(adapter.name, (start, direct), searching, route, adapter.windows, systems)


def user_launcher(adapter: Adapter, store: Path, machine: Machine, systems: Systems) -> Launcher:
    """For the user's store, named from the home folder where it can be."""
    if not store.is_relative_to(machine.home):
        return Launcher(adapter.name, (literal_start(store),))
    folder = store.relative_to(machine.home).as_posix()
    inside = re.sub(_ACTIVE_IN_QUOTES, r"\\\g<0>", f"{folder}/run")
    starts = [f'{_DIRECT} {home}/{inside}"' for home in ('"${HOME}', '"${USERPROFILE}')]
    tilde = f'{_DIRECT} ~/"{inside}"'
    if systems == "windows":  # Git Bash may have another HOME
        starts = [*reversed(starts), tilde]
    # Gemini and Qwen paste the value of ${HOME} into the text, where the shell reads it again.
    elif re.search(_ACTIVE_IN_QUOTES, str(machine.home)):
        starts = [tilde, *starts]
    else:
        starts = [*starts, tilde]
    route = StorePath("USERPROFILE", folder)
    return Launcher(adapter.name, tuple(starts), None, route, adapter.windows, systems)


def system_launcher(adapter: Adapter, store: str, systems: Systems) -> Launcher:
    """For the machine's store. It names the shell, since PATH is the user's."""
    start = f"/bin/{literal_start(Path(store))}"
    route = StorePath("", store) if systems == "windows" else None
    return Launcher(adapter.name, (start,), None, route, adapter.windows, systems)


def literal_start(store: Path) -> str:
    """The start of a command that names a store by its whole path."""
    return f"{_DIRECT} {shlex.quote((store / 'run').as_posix())}"


def is_any_launcher(command: str) -> bool:
    """Whether a command starts some HubBound store, of any scope."""
    if is_windows_launcher(command):
        return True
    starts = (f"{_DIRECT} ", f"/bin/{_DIRECT} ", f"{_SEARCH} ")
    return command.startswith(starts) and "/run" in command
