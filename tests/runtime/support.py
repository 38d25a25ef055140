"""A hook that always blocks, and a reader of what the dispatcher keeps."""

import json

REFUSING = "#!/bin/sh\necho no >&2; exit 2\n"


def kept_entries(world):
    """The entries of the long-term record, oldest first."""
    files = sorted((world.state / "record").glob("*.jsonl"))
    return [json.loads(line) for file in files for line in file.read_text().splitlines()]
