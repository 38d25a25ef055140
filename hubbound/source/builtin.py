"""The artifacts that come with HubBound."""

from hubbound.artifact.folder import read_folder
from hubbound.artifact.model import Artifact
from hubbound.machine import data_folder


def builtin_names() -> list[str]:
    """Their names."""
    return sorted(path.parent.name for path in data_folder("artifacts").glob("*/hubbound.json"))


def read_builtin(name: str) -> Artifact:
    """One of them."""
    return read_folder(data_folder("artifacts") / name, name)
