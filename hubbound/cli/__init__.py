"""The command line: it parses, calls the API and prints. Nothing else prints."""

import gc
import sys


def main() -> None:
    """Run the command in `sys.argv`."""
    # Collecting garbage while modules load, and again at exit, is a fifth of a short command.
    gc.set_threshold(200_000)
    from hubbound.cli.root import run

    status = run(sys.argv[1:])
    gc.freeze()
    sys.exit(status)
