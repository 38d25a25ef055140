"""Find a part that another release wrote, and that a guard of that release still needs."""

from hubbound.files.git import git_output
from hubbound.runtime.parts import is_part
from hubbound.store.parts import part_path
from hubbound.store.snapshot import State
from hubbound.store.store import Store


def part_of_another_release(state: State, name: str) -> bytes | None:
    """The part as the store has it, or else as git does. A merge may have taken it away."""
    stored = state.data(part_path(name))
    if stored and is_part(name, stored):
        return stored
    committed = _from_history(state.store, name)
    return committed if committed and is_part(name, committed) else None


def _from_history(store: Store, name: str) -> bytes | None:
    if not store.rules.committed:
        return None
    path = f"./{store.key_of(store.path / part_path(name))}"
    env = store.machine.env
    search = ("log", "--all", "--full-history", "--diff-filter=A", "-1", "--format=%H")
    commit = git_output(store.base, env, *search, "--no-show-signature", "--", path)
    if not commit:
        return None
    return git_output(store.base, env, "cat-file", "blob", f"{commit.decode().strip()}:{path}")
