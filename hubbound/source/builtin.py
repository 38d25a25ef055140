"""The artifacts that come with HubBound."""

from collections.abc import Mapping

from hubbound.artifact.folder import read_folder
from hubbound.artifact.model import Artifact
from hubbound.files.text import read_bytes, sha256
from hubbound.machine import data_folder


def builtin_names() -> list[str]:
    """Their names."""
    return sorted(path.parent.name for path in data_folder("artifacts").glob("*/hubbound.json"))


def read_builtin(name: str) -> Artifact:
    """One of them."""
    return read_folder(data_folder("artifacts") / name, name)


def has_files_of_builtin(name: str, hashes: Mapping[str, str]) -> bool:
    """Whether each of some files, by its hash, is that of the built-in artifact of a name."""
    folder = data_folder("artifacts") / name
    return all(sha256(read_bytes(folder / path) or b"") == hashes[path] for path in hashes)
