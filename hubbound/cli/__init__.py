"""The command line: it parses, calls the API and prints. Nothing else prints."""

import sys


def main() -> None:
    """Run the command in `sys.argv`."""
    from hubbound.cli.root import run

    sys.exit(run(sys.argv[1:]))
