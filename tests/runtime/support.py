"""Reading what the dispatcher keeps."""

import json


def kept_entries(world):
    """The entries of the long-term record, oldest first."""
    files = sorted((world.state / "record").glob("*.jsonl"))
    return [json.loads(line) for file in files for line in file.read_text().splitlines()]
