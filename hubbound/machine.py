"""Where HubBound is running: the user's folders, the working folder and the environment."""

import os
import sys
from functools import cached_property
from pathlib import Path
from typing import Self

import msgspec
import platformdirs

from hubbound.errors import HubBoundError
from hubbound.runtime.system import project_root


class Listener:
    """The user's side of a command. This one hears nothing and cannot be asked."""

    def notify(self, message: str) -> None:
        """Hear of a wait or a fallback while it happens."""

    def progress(self, label: str, done: int, total: int) -> None:
        """Hear how far a download is. It has ended when `done` reaches `total`."""

    def confirm(self, question: str, details: list[str]) -> bool | None:
        """Answer a question, or return None if there is nobody to ask."""
        return None


class Machine(msgspec.Struct, frozen=True, dict=True):
    """Everything that a command reads from its surroundings."""

    home: Path
    cwd: Path
    env: dict[str, str]
    data: Path
    config: Path
    cache: Path
    listener: Listener = msgspec.field(default_factory=Listener)
    #: The project root, where it is given and not to be searched for.
    root: Path | None = None

    @classmethod
    def current(cls, listener: Listener | None = None) -> Self:
        """This process's surroundings."""
        require_posix()
        folders = platformdirs.PlatformDirs("hubbound", appauthor=False)
        return cls(
            home=Path.home(),
            cwd=Path.cwd(),
            env=dict(os.environ),
            data=folders.user_data_path,
            config=folders.user_config_path,
            cache=folders.user_cache_path,
            listener=listener or Listener(),
        )

    @classmethod
    def scratch(cls, home: str | Path, cwd: str | Path) -> Self:
        """A machine inside `home`, with none of the variables that point an agent elsewhere.

        `cwd` is its project root, even inside another repository.
        """
        home, cwd = Path(home).absolute(), Path(cwd).absolute()
        kept = {name: os.environ[name] for name in ("PATH", "LANG", "TMPDIR") if name in os.environ}
        return cls(
            home=home,
            cwd=cwd,
            env={**kept, "HOME": str(home)},
            data=home / ".local/share/hubbound",
            config=home / ".config/hubbound",
            cache=home / ".cache/hubbound",
            root=cwd.resolve(),
        )

    @property
    def state(self) -> Path:
        """The dispatcher's folder. The launcher finds it by the same rule, on every system."""
        moved = self.env.get("XDG_STATE_HOME", "")
        return (Path(moved) if moved.startswith("/") else self.home / ".local/state") / "hubbound"

    @property
    def project(self) -> Path | None:
        """The project root, or None in the home folder, which is never a project."""
        home = self.home.resolve()
        root = self.root or Path(project_root(str(self.cwd.resolve()), str(home)))
        return None if root == home else root

    def path(self, given: str | Path) -> Path:
        """A path as the user gave it, made absolute."""
        text = str(given)
        if text == "~" or text.startswith("~/"):
            return self.home / text[2:]
        return Path(os.path.normpath(self.cwd / text))

    def show(self, path: Path) -> str:
        """A path as short as it can be for the user."""
        text = str(path)
        for base, short in self._abbreviations:
            if f"{text}/".startswith(f"{base}/"):
                return (short + text[len(base) + 1 :]) or "."
        return text

    @cached_property
    def _abbreviations(self) -> list[tuple[str, str]]:
        project = self.project
        return [*([(str(project), "")] if project else []), (str(self.home), "~/")]


def require_posix() -> None:
    """Refuse native Windows, where neither the launcher nor the dispatcher can run."""
    if sys.platform == "win32":
        raise HubBoundError(
            "HubBound does not run on native Windows: its hooks need sh.",
            "install it, and your agents, inside WSL.",
        )


def data_folder(name: str) -> Path:
    """A folder shipped with HubBound: inside a wheel, or beside the package in a checkout."""
    package = Path(__file__).resolve().parent
    packed = package / "_data" / name
    return packed if packed.is_dir() else package.parent / name
