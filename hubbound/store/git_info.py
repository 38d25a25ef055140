"""Blocks of HubBound's in the files of `.git/info`, which belong to one clone and its worktrees."""

import codecs
import json
from collections.abc import Iterable
from pathlib import Path

from hubbound.errors import HubBoundError
from hubbound.files.git import is_on_another_branch
from hubbound.files.text import read_bytes
from hubbound.files.transaction import Step
from hubbound.runtime.contract import STORE_RECORD
from hubbound.runtime.worktrees import common_folder
from hubbound.store.store import Store

_END = "# End of HubBound"


class InfoFile:
    """One of those files. Each block comes first in it, so the user's lines stay and outrank it."""

    def __init__(self, store: Store, name: str, after: Iterable[Step] = ()) -> None:
        assert store.place.git_top
        common = common_folder(store.place.git_top.as_posix())
        if not common or not Path(common, "HEAD").is_file():
            raise HubBoundError("git's own folder was not found.", "see `git status`.")
        self.path = Path(common, "info", name).resolve()
        planned = [step.new for step in after if step.path == self.path]
        self.old = self.new = planned[-1] if planned else read_bytes(self.path)

    def block(self, subject: str) -> list[str]:
        """The lines of the block that is about a path."""
        _, inside, _ = _around(self.new or b"", subject)
        return inside.decode(errors="replace").splitlines()

    def put(self, subject: str, lines: list[str]) -> None:
        """Give that block some lines, or without any remove it."""
        if lines == self.block(subject):
            return
        before, _, after = _around(self.new or b"", subject)
        data = before + after
        bom = codecs.BOM_UTF8 if data.startswith(codecs.BOM_UTF8) else b""
        block = "\n".join([_heading(subject), *lines, _END, ""]) if lines else ""
        self.new = bom + block.encode() + data.removeprefix(bom) or None

    @property
    def steps(self) -> list[Step]:
        """The step, if one is needed, that writes it."""
        if self.new == self.old:
            return []
        return [Step(self.path, self.old, self.new, shared=True, quiet=True)]


def serves_another_branch(store: Store) -> bool:
    """Whether a branch that the user may go back to has the store."""
    top = store.place.git_top
    assert top
    record = (store.path / STORE_RECORD).relative_to(top).as_posix()
    return is_on_another_branch(record, top, store.machine.env)


def _heading(subject: str) -> str:
    return f"# HubBound, format=1, for {json.dumps(subject)}"


def _around(data: bytes, subject: str) -> tuple[bytes, bytes, bytes]:
    """What stands before a block, inside it and after it."""
    before, _, rest = data.partition(_heading(subject).encode())
    inside, end, after = rest.partition(_END.encode())
    if not end:
        return data, b"", b""
    return before, inside.lstrip(), after.removeprefix(b"\r").removeprefix(b"\n")
