"""Will a clone get the whole store as it is, and nothing that is for this checkout only?"""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from threading import Thread

from hubbound.files.git import ask_git, ignored_in
from hubbound.provider.finding import Finding, fault, note
from hubbound.runtime.contract import STORE_RECORD
from hubbound.store.store import Store

_CONVERSIONS = ("text", "filter", "ident", "working-tree-encoding")
_SHOWN = 5


def git_findings(store: Store, configs: list[Path], files: Iterable[str]) -> Iterator[Finding]:
    """What git ignores or converts. `files` are all that the hooks need from the store."""
    if store.place.git_top is None or not configs:
        return
    # Git holds a link as a link, so the file behind it must reach the clone too.
    behind = [Path(os.path.realpath(path)) for path in configs]
    outside = [store.key_of(path) for path in behind + _links_on_the_way(store, configs)]
    outside = list(dict.fromkeys(outside))
    if not store.rules.committed:
        yield from _unignored(store, outside)
        return
    folder = store.key_of(store.path)
    inside = [f"{folder}/{path}" for path in files]
    # Side by side, since starting git is a good part of a small install.
    converted: list[str] = []
    asking = Thread(target=lambda: converted.extend(_converted(store, inside, outside)))
    asking.start()
    ignored = _ignored(store, [folder, *outside, *inside]) or []
    asking.join()
    if folder in ignored:
        ignored = [path for path in ignored if path == folder or path in outside]
    if ignored:
        message = f"git ignores {_some(ignored)}, so a clone will not run these hooks"
        yield note(message, "`git add -f` that, change .gitignore, or use --scope local")
    if converted:
        message = f"git converts {_some(converted)}, so a clone may get other bytes"
        fix = "see `git check-attr --all` on it, and remove that rule or install its artifact again"
        yield note(message, fix)
    for nested in (store.path, store.path / "hooks"):
        if os.path.lexists(nested / ".git"):
            message = (
                f"{store.key_of(nested)} is a repository of its own, so a plain clone lacks it"
            )
            yield note(message, "commit its files in the project itself")


def uncommitted(store: Store, configs: list[Path], files: Iterable[str]) -> Iterator[Finding]:
    """Files that git does not track, though it tracks the rest: `git commit -a` misses them."""
    if not store.rules.committed or store.place.git_top is None or not configs:
        return
    folder = store.key_of(store.path)
    needed = [store.key_of(Path(os.path.realpath(path))) for path in configs]
    tracked = set(_git(store, "ls-files", "-z", "--", folder, *needed) or [])
    needed += [f"{folder}/{path}" for path in files]
    untracked = [path for path in needed if path not in tracked]
    if not untracked or len(untracked) == len(needed):
        return
    message = f"git does not track {_some(untracked)}, so a clone will not run every hook"
    yield note(message, "`git add` them before you commit")


def is_all_staged(store: Store, configs: list[Path]) -> bool:
    """Whether git has each change to the files that it tracks, so no `git add` is still due."""
    paths = [store.key_of(Path(os.path.realpath(path))) for path in (store.path, *configs)]
    return _git(store, "ls-files", "-z", "--modified", "--", *paths) == []


def modes_in_git(store: Store) -> dict[Path, bool]:
    """For each file of the store that git tracks, whether a clone gets it as executable."""
    if not store.rules.committed or store.place.git_top is None:
        return {}
    lines = _git(store, "ls-files", "-z", "--stage", "--", store.key_of(store.path)) or []
    return {store.path_of(line.partition("\t")[2]): line.startswith("100755") for line in lines}


def is_committed(store: Store, path: Path) -> bool:
    """Whether a file is one that the project's clones get, or will once it is added."""
    if not store.rules.committed or not path.is_relative_to(store.base):
        return False
    key = store.key_of(path)
    if ".local." not in path.name and not _ignored(store, [key]):
        return True
    return bool(_git(store, "ls-files", "-z", "--", key))


def stores_below(store: Store) -> list[str]:
    """The project's subfolders that have a committed store."""
    if not store.rules.committed or store.place.git_top is None:
        return []
    record = f"/{store.path.name}/{STORE_RECORD}"
    return [path.removesuffix(record) for path in _git(store, "ls-files", "-z", f"*{record}") or []]


def left_out(store: Store, configs: list[Path]) -> Finding | None:
    """Committed files that a sparse checkout keeps off the disk."""
    top = store.place.git_top
    if not store.rules.committed or top is None:
        return None
    if (top / ".git").is_dir() and not (top / ".git/info/sparse-checkout").exists():
        return None
    asked = [store.key_of(path) for path in (store.path, *configs)]
    listed = _git(store, "ls-files", "-z", "-t", "--", *asked) or []
    skipped = [line.removeprefix("S ") for line in listed if line.startswith("S ")]
    hidden = [path for path in skipped if not os.path.lexists(store.base / path)]
    if not hidden:
        return None
    folders = " ".join(sorted({path.partition("/")[0] for path in hidden}))
    message = f"this sparse checkout leaves out {_some(hidden)}"
    return fault(message, f"run `git sparse-checkout add {folders}`")


def _links_on_the_way(store: Store, configs: list[Path]) -> list[Path]:
    links = []
    for config in configs:
        inward = []
        if config.is_relative_to(store.base):
            inward = list(reversed(config.parents))[len(store.base.parts) :]
        links += [path for path in (*inward, config) if path.is_symlink()][:1]
    return links


def _unignored(store: Store, configs: list[str]) -> Iterator[Finding]:
    ignored = _ignored(store, configs)
    if ignored is None:
        return
    if shared := [path for path in configs if path not in ignored]:
        verb, pronoun = ("is", "it") if len(shared) == 1 else ("are", "them")
        message = f"git does not ignore {', '.join(shared)}, which {verb} for this checkout only"
        yield note(message, f"add {pronoun} to .gitignore")


def _ignored(store: Store, paths: list[str]) -> list[str] | None:
    return ignored_in(store.base, store.machine.env, paths)


def _converted(store: Store, inside: list[str], configs: list[str]) -> list[str]:
    """A config survives other line endings. A file of the store survives nothing."""
    words = _git(store, "check-attr", "--stdin", "-z", *_CONVERSIONS, paths=inside + configs) or []
    converted = {}
    for path, attribute, value in zip(words[::3], words[1::3], words[2::3], strict=False):
        path = path.removeprefix("./")
        is_harmless = path in configs and attribute in ("text", "ident")
        if value not in ("unset", "unspecified") and not is_harmless:
            converted[path] = value
    return list(converted)


def _git(store: Store, *arguments: str, paths: Iterable[str] = ()) -> list[str] | None:
    return ask_git(store.base, store.machine.env, *arguments, paths=paths)


def _some(paths: list[str]) -> str:
    shown = ", ".join(paths[:_SHOWN])
    if len(paths) > _SHOWN:
        return f"{shown} and {len(paths) - _SHOWN} more"
    return shown
