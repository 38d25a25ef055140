"""What each branch has of a file that a merge left in conflict."""

from pathlib import Path

from hubbound.files.conflicts import marked_sides
from hubbound.files.git import merge_stage
from hubbound.store.store import Store


def sides_of(store: Store, path: Path, data: bytes) -> list[bytes]:
    """Both branches' own files, or nothing if the file has no conflict.

    The marked text also has what git did merge, so it serves only once git has forgotten them.
    """
    marked = marked_sides(data)
    if not marked:
        return []
    staged = [merge_stage(path, store.machine.env, side) for side in ("ours", "theirs")]
    return [side for side in staged if side] if all(staged) else marked
