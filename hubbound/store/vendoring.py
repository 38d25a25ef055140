"""What it means for git and for a check that a project's code is not committed."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from hubbound.files.git import ask_git
from hubbound.provider.finding import Finding, drifted, note
from hubbound.source.builtin import builtin_names, has_files_of_builtin
from hubbound.source.origin import restored
from hubbound.store.git import modes_in_git
from hubbound.store.git_files import is_fetched
from hubbound.store.receipt import Receipt
from hubbound.store.store import Store

_NO_FETCH = "with vendor = false, a teammate cannot fetch {}"


def is_about_fetched(store: Store, finding: Finding) -> bool:
    """Whether some drift is in a file that `sync` puts in each checkout."""
    folder = f"{store.show()}/"
    is_inside = not store.is_vendored and finding.place.startswith(folder)
    return is_inside and is_fetched(finding.place.removeprefix(folder))


def is_unsynced(store: Store, finding: Finding) -> bool:
    """Whether it only shows that `sync` has not been run since a clone or a pull."""
    return finding.fix == store.run_sync and is_about_fetched(store, finding)


def with_unsynced_as_one(store: Store, findings: Iterable[Finding]) -> list[Finding]:
    """Some drift, with a single finding for all of that."""
    message = "the code in this checkout is not what its receipts ask for"
    unsynced = drifted(store.show(), "missing", message, store.run_sync)
    return list(dict.fromkeys(unsynced if is_unsynced(store, each) else each for each in findings))


def still_tracked(store: Store) -> list[str]:
    """The files that git tracks, though the team has chosen not to commit them."""
    if store.is_vendored:
        return []
    tracked = [path for path in modes_in_git(store) if path.is_relative_to(store.path)]
    fetched = [path for path in tracked if is_fetched(path.relative_to(store.path).as_posix())]
    return list(map(store.key_of, fetched))


def untrack(store: Store) -> None:
    """Take those files out of git's index. Ignoring a file does not, and they stay on the disk."""
    if paths := still_tracked(store):
        command = ("update-index", "--force-remove", "-z", "--stdin")
        ask_git(store.base, store.machine.env, *command, paths=paths)


def other_built_ins(store: Store, receipts: Iterable[Receipt]) -> Iterator[Finding]:
    """The built-in artifacts whose files are not committed, and are not this release's either."""
    if store.is_vendored:
        return
    for receipt in receipts:
        name = receipt.name
        if receipt.source.kind != "builtin":
            continue
        if name not in builtin_names() or not has_files_of_builtin(name, receipt.files):
            message = _NO_FETCH.format(f"{name} {receipt.version}, which is another release's")
            yield drifted(store.show(), "git", message, f"run `hubbound upgrade {name}`")


def out_of_reach(store: Store, receipts: Iterable[Receipt]) -> Iterator[Finding]:
    """The artifacts from a place on this machine, which a teammate may not have."""
    if store.is_vendored:
        return
    for receipt in receipts:
        if receipt.source.kind in ("folder", "zip"):
            source = Path(restored(receipt.source.location, store.base))
            if not source.is_relative_to(store.place.git_top or store.base):
                message = _NO_FETCH.format(f"{receipt.name} from {store.machine.show(source)}")
                yield note(
                    message, "move it into the repository or publish it, and install it again"
                )
