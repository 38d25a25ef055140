"""Write a report of an unexpected exception.

It holds only the names and line numbers of the code. Messages, arguments and variables may hold
a secret, so they are left out.
"""

import os
import platform
import sys
import tempfile
import traceback
from pathlib import Path

from hubbound import __version__
from hubbound.errors import HubBoundError
from hubbound.machine import Machine


def report_crash(error: BaseException) -> str:
    """Write the report, and return the line that tells the user of it."""
    lead = f"HubBound failed unexpectedly ({type(error).__name__})"
    for folder in _folders():
        try:
            os.makedirs(folder, 0o700, exist_ok=True)
            descriptor, path = tempfile.mkstemp(".txt", "hubbound-crash-", folder)
            with open(descriptor, "w", encoding="utf-8", errors="replace") as file:
                file.write(_text(error))
        except OSError:
            continue
        return f"{lead}; please send its maintainers the crash report at {path}"
    return f"{lead}, and there is no folder in which to write a crash report"


def _folders() -> list[Path]:
    spare = Path(os.environ.get("TMPDIR") or os.environ.get("TEMP") or "/tmp")
    try:
        return [Machine.current().state / "crashes", spare]
    except (HubBoundError, OSError, RuntimeError):
        return [spare]


def _text(error: BaseException) -> str:
    lines = [
        "hubbound crash report, format 1",
        f"HubBound {__version__}, Python {platform.python_version()}, {sys.platform}",
    ]
    seen = []
    cause: BaseException | None = error
    while cause is not None and cause not in seen:
        seen.append(cause)
        lines += ["", f"{type(cause).__module__}.{type(cause).__qualname__}"]
        for frame in traceback.extract_tb(cause.__traceback__):
            module = "/".join(Path(frame.filename).parts[-3:])
            lines.append(f"  {module}:{frame.lineno} in {frame.name}")
        cause = cause.__cause__ or cause.__context__
    return "\n".join(lines) + "\n"
