"""The path at which 0.1.0 had `LogEntry`."""

from hubbound.store.log import LogEntry

__all__ = ["LogEntry"]
