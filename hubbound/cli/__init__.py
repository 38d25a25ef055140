"""The command line: it parses, calls the API and prints. Nothing else prints."""

import atexit
import gc
import io
import os
import signal
import sys
from contextlib import suppress


def _end(number: int, _: object) -> None:
    import psutil

    # A program that lived on would write into a temporary folder after its removal.
    started = psutil.Process().children(recursive=True)
    for process in started:
        with suppress(psutil.Error):
            process.terminate()
    psutil.wait_procs(started, timeout=1)
    sys.exit(128 + number)


def main() -> None:
    """Run the command in `sys.argv`, and end the process."""
    # Collecting garbage while modules load, and tearing them down, is a fifth of a short command.
    gc.set_threshold(200_000)
    from hubbound.cli.root import run

    # A caller may have closed them. The command's work and its exit status still count.
    sys.stdout = sys.stdout or io.StringIO()
    sys.stderr = sys.stderr or io.StringIO()
    # Ended like this, a command undoes its steps and removes its temporary files, as on Ctrl-C.
    for name in ("SIGTERM", "SIGHUP"):
        number = getattr(signal, name, None)
        if number and signal.getsignal(number) == signal.SIG_DFL:
            signal.signal(number, _end)
    status = run(sys.argv[1:])
    atexit._run_exitfuncs()  # they remove temporary checkouts
    for stream in (sys.stdout, sys.stderr):
        with suppress(OSError):
            stream.flush()
    os._exit(status)
