"""What has been downloaded before. Losing it, or failing to write it, costs only a download."""

from contextlib import suppress

from hubbound.artifact.archive import MAX_ARCHIVE
from hubbound.errors import HubBoundError
from hubbound.files.text import read_bytes, sha256
from hubbound.files.transaction import Step, apply
from hubbound.machine import Machine


class Cache:
    """Archives by their SHA-256, and the last answer to each question that a registry was asked."""

    def __init__(self, machine: Machine) -> None:
        self.root = machine.cache / "v1"

    def archive(self, digest: str) -> bytes | None:
        """The archive with this digest, if it is here and whole."""
        data = self._read(f"archives/{digest}.zip")
        return data if data is not None and sha256(data) == digest else None

    def keep_archive(self, data: bytes) -> None:
        """Store an archive."""
        self._write(f"archives/{sha256(data)}.zip", data)

    def answer(self, question: str) -> bytes | None:
        """The last answer to a question."""
        return self._read(_answer_path(question))

    def keep_answer(self, question: str, data: bytes) -> None:
        """Store an answer, for when its server cannot be reached."""
        self._write(_answer_path(question), data)

    def _read(self, path: str) -> bytes | None:
        try:
            return read_bytes(self.root / path, MAX_ARCHIVE)
        except HubBoundError:
            return None

    def _write(self, path: str, data: bytes) -> None:
        with suppress(HubBoundError):
            if self._read(path) != data:
                apply([[Step(self.root / path, None, data)]])


def _answer_path(question: str) -> str:
    return f"answers/{sha256(question.encode('utf-8', 'backslashreplace'))}"
