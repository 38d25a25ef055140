#!/usr/bin/env python3
"""A hook that records each event, and answers as the first matching rule in ~/rules.json says."""

import json
import os
import sys
from pathlib import Path

event = json.load(sys.stdin)
home = Path(os.environ["HOME"])
with open(home / "events.jsonl", "a") as log:
    log.write(json.dumps(event) + "\n")

subject = json.dumps([event.get("tool_input"), event.get("prompt")])
for trigger, word, reply in json.loads((home / "rules.json").read_text()):
    if trigger == event["trigger"] and word in subject and not event.get("stop_hook_active"):
        print(json.dumps(reply))
        break
