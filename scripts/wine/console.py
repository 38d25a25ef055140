"""Run Python as it would be on a Windows machine: with a console, and with Windows' own pipes.

Without those, Node fails under Wine, and PowerShell silently does nothing.
"""

import os
import shutil
import subprocess
import sys
from threading import Thread

CREATE_NO_WINDOW = 0x08000000
VARIABLES = {
    "PATH": r"C:\py;C:\node;C:\pwsh\powershell;C:\windows\system32;C:\windows",
    # The checkout is read-only, and compiling it for each process would double the time.
    "PYTHONPYCACHEPREFIX": r"C:\py\bytecode",
    "HUBBOUND_TEST_AGENTS": r"C:\agents",
    "HUBBOUND_TEST_FROM_LINUX": r"Z:\tmp\from-linux",
    "HUBBOUND_TEST_SH": r"C:\bash\Library\usr\bin",
}


def main() -> int:
    """Pass on the arguments, the output and the exit status."""
    process = subprocess.Popen(
        [sys.executable, *sys.argv[1:]],
        env={**os.environ, **VARIABLES},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        bufsize=0,
        creationflags=CREATE_NO_WINDOW,
    )
    with open(1, "wb", buffering=0) as output:
        copying = Thread(target=shutil.copyfileobj, args=(process.stdout, output), daemon=True)
        copying.start()
        status = process.wait()
        copying.join(2)  # a process that was left behind may hold the pipe
    return status


if __name__ == "__main__":
    os._exit(main())
