"""Know a call again when resuming, forking or compaction has copied it."""

import hashlib
import json
import sqlite3


class Copies:
    """The calls that were seen, as hashes in a database that spills to a temporary file."""

    def __init__(self) -> None:
        self._seen = sqlite3.connect("")
        self._seen.execute("CREATE TABLE seen (hash BLOB PRIMARY KEY) WITHOUT ROWID")

    def is_copy(self, identity: object) -> bool:
        """Whether this was asked before. A call without an identity is never a copy."""
        if identity is None:
            return False
        text = json.dumps(identity, sort_keys=True, default=repr)
        digest = hashlib.sha256(text.encode()).digest()[:16]
        return not self._seen.execute("INSERT OR IGNORE INTO seen VALUES (?)", [digest]).rowcount

    def close(self) -> None:
        self._seen.close()
