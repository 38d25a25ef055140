#!/usr/bin/env python3
# /// script
# dependencies = []
# ///
"""Append each tool call to audit.jsonl in the artifact's data folder, or to the option `file`.

File contents and tool output are never stored, only the output's size. Of a command, only what is
known to be harmless is kept. With `keep = "all"`, secrets are masked by their shape instead.
"""

from __future__ import annotations

import json
import os
import re
import sys
import time
from collections.abc import Iterable

from harmless import MASK, known_address, known_parts

MAX_TEXT = 2000
MAX_LOG = 50 * 1024 * 1024
PAST_ANY_LOG = 1 << 30
# Seconds to wait for another writer.
PATIENCE = 5
_NAME = (
    r"(?:token|secret|pass(?:w(?:or)?d|phrase|(?==))|(?:api|access|[_-])key|credential|_pwd)[\w-]*"
)
_VALUE = r"""(?:\\?"[^"]*"|'[^']*'|[^\s&"']+)"""
# The first group of each stays, and the rest is masked.
SECRETS = (
    r"(?s)(-----BEGIN [A-Z ]*PRIVATE KEY-----).*",
    r"(?i)(authorization:\s*(?:\w+\s+)?|bearer\s+)[^\s\"']+",
    rf"""(?i)({_NAME}\\?["']?\s*[=:]\s*|--[\w-]{{0,30}}{_NAME}\s+){_VALUE}""",
    r"(?i)(cookie:\s*)[^\n\"']+",
    rf"(?i)(\b(?:set|config)\s+\S{{0,80}}?{_NAME}\s+){_VALUE}",
    r"(://[^/\s:@]*:|https?://(?![^/\s@]*:))[^/\s@]+(?=@)",
    r"(hooks\.slack\.com/|/api/webhooks/|\bredis-cli\b[^\n;|]{0,200}?\s-a )[^\s\"']+",
    rf"((?:\s-u|--user)\s+[^\s:]+:|\b(?:mysql\w*|sshpass|login)\b[^\n;|]{{0,200}}?\s-p ?){_VALUE}",
    r"\b(gh[pousr]_|github_pat_|glpat-|sk-|[sr]k_live_|xox[a-z]-|AKIA|ASIA|AIza|npm_|eyJ)[\w.-]{12,}",
    r"\b(pypi-|hf_)[\w-]{30,}",
)


def masked(text: str, more: Iterable[str] = ()) -> str:
    """Text without what looks like a secret."""
    text = text[: 4 * MAX_TEXT]
    for pattern in SECRETS:
        text = re.sub(pattern, r"\1***", text)
    return with_own_masks(text, more)


def known(key: str, value: str, cwd: str) -> str:
    """What is known to be harmless in one argument. A search may be for a secret."""
    if key == "command":
        return known_parts(value[: 4 * MAX_TEXT], cwd)
    return known_address(value) if key == "url" else MASK


def with_own_masks(text: str, more: Iterable[str]) -> str:
    """Text without what the option `mask` matches, cut to a length that suits a log."""
    for pattern in filter(None, more):
        try:
            text = re.sub(pattern, "***", text)
        except re.error:  # what it was meant to hide is not known
            return "***"
    return text[:MAX_TEXT]


def set_aside_if_full(path: str) -> None:
    """Calls side by side may all do this, so no name is used twice."""
    try:
        if os.path.getsize(path) > MAX_LOG:
            os.rename(path, f"{path}.{int(time.time())}-{os.urandom(4).hex()}")
    except OSError:  # another call was quicker, or on Windows has the file open
        pass


def append(path: str, line: bytes) -> None:
    """Add a line to a private file. On Windows, writers overwrite each other without a lock."""
    deadline = time.monotonic() + PATIENCE
    while True:
        try:
            with open(path, "ab", 0, opener=lambda name, flags: os.open(name, flags, 0o600)) as log:
                if sys.platform == "win32":
                    import msvcrt

                    log.seek(PAST_ANY_LOG)  # a locked byte could not be read
                    msvcrt.locking(log.fileno(), msvcrt.LK_NBLCK, 1)
                log.write(line)
            return
        except OSError:
            if sys.platform != "win32" or time.monotonic() > deadline:
                raise
        time.sleep(0.005)


def main() -> None:
    """Write one line."""
    event = json.load(sys.stdin)
    options = event["options"]
    entry = {"format": 1, "time": time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())}
    for key in (
        "trigger",
        "provider",
        "session_id",
        "project_dir",
        "tool_kind",
        "tool_name",
        "paths",
    ):
        entry[key] = event[key]
    for key in ("command", "url", "pattern"):
        value = event["tool_input"].get(key)
        if not isinstance(value, str) or event["tool_kind"] == "write":
            continue
        if options["keep"] == "all":
            entry[key] = masked(value, options["mask"])
        else:
            entry[key] = with_own_masks(known(key, value, event["cwd"]), options["mask"])
    if "tool_output" in event:
        entry["output_length"] = len(event["tool_output"])
    path = os.path.join(os.environ["HUBBOUND_DATA_DIR"], "audit.jsonl")
    if options["file"]:
        path = os.path.join(event["project_dir"], os.path.expanduser(options["file"]))
        os.makedirs(os.path.dirname(path), exist_ok=True)
    set_aside_if_full(path)
    append(path, json.dumps(entry).encode() + b"\n")
    for pattern in options["mask"]:
        try:
            re.compile(pattern)
        except re.error as error:
            sys.exit(f"a pattern in the option mask is not valid ({error}), so all text is masked")


if __name__ == "__main__":
    main()
