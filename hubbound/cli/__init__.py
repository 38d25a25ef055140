"""The command line: it parses, calls the API and prints. Nothing else prints."""

import atexit
import gc
import io
import os
import sys
from contextlib import suppress


def main() -> None:
    """Run the command in `sys.argv`, and end the process."""
    # Collecting garbage while modules load, and tearing them down, is a fifth of a short command.
    gc.set_threshold(200_000)
    from hubbound.cli.root import run

    # A caller may have closed them. The command's work and its exit status still count.
    sys.stdout = sys.stdout or io.StringIO()
    sys.stderr = sys.stderr or io.StringIO()
    status = run(sys.argv[1:])
    atexit._run_exitfuncs()  # they remove temporary checkouts
    for stream in (sys.stdout, sys.stderr):
        with suppress(OSError):
            stream.flush()
    os._exit(status)
