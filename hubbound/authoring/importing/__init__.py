"""Turn the hooks that people already have into artifacts."""

from hubbound.source.importing.importer import Left

__all__ = ["Left"]
