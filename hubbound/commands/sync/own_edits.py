"""Tell the commands that the user has just written into rules from those that came from others."""

from hubbound.files.conflicts import marked_sides
from hubbound.files.git import versions_of
from hubbound.files.tomlconfirm import values_in
from hubbound.files.values import table_at
from hubbound.store.snapshot import State


def others_commands(state: State, names: list[str]) -> list[str]:
    """Those of some rules whose command may have come with a clone, a pull or a download."""
    store = state.store
    file = state.settings
    if not names or not store.rules.in_checkout:
        return []
    if store.place.git_top is None or marked_sides(file.stored or b"") or file.path.is_symlink():
        return names
    staged = _commands_in(next(versions_of(file.path, store.machine.env)), names)
    now = _commands_in(file.data or b"", names)
    return [name for name in names if staged[name] == now[name]]


def _commands_in(data: bytes, names: list[str]) -> dict[str, list[object]]:
    values = values_in(data.decode("utf-8-sig", "replace").replace("\r\n", "\n"))
    tables = {name: table_at(values, "rules", name) for name in names}
    return {name: [table.get("run"), table.get("say_output")] for name, table in tables.items()}
