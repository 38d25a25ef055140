#!/usr/bin/env python3
"""Refuse to touch secret files, to change the hook configs, or to write outside the project.

File tools are checked in full. In a shell command only plainly named secret files and hook
configs are seen: a guard is no sandbox.
"""

from __future__ import annotations

import json
import os
import re
import sys

from mentions import commands, named_files

SECRET = re.compile(
    r"/([^/]*\.env|\.env\.[^/]*|\.envrc|\.netrc|\.pgpass|\.npmrc|\.pypirc"
    r"|\.git-credentials|id_(rsa|dsa|ecdsa|ed25519)|[^/]+\.(pem|key|p12|pfx)|credentials\.json"
    r"|\.aws/credentials|\.docker/config\.json|\.kube/config|\.(ssh|gnupg)(/.*)?)$",
    re.IGNORECASE,
)
PUBLIC = re.compile(r"[./](example|sample|template|dist)(\.env)?$|\.pub$", re.IGNORECASE)
HOOK_CONFIG = re.compile(
    r"/((\.|\.local/(share|state)/|Application Support/)hubbound(/.*)?|\.config/devin/config\.json"
    r"|\.git/(hooks(/.*)?|config)|\.github/(hooks(/.*)?|copilot/settings[^/]*)"
    r"|\.(bob|devin|xbot|claude|codex|gemini|qwen|cursor|copilot)"
    r"(/(settings/|hooks/)?(settings|hooks|config|hubbound)[^/]*\.(json|toml))?)$",
    re.IGNORECASE,
)
SWITCHES_OFF = re.compile(r"((\S+ (-m|run)|uvx) )?(\S*/)?hubbound (disable|uninstall)\b")
ONLY_SHOWS = {"--help", "--dry-run"}


def objection(path: str, project: str, writes: bool, confined: bool) -> str:
    """Why a path is off limits, or nothing. A link counts as itself and as its target."""
    real = os.path.realpath(path)
    if any(SECRET.search(name) and not PUBLIC.search(name) for name in (path, real)):
        return "" if os.path.isfile(f"{real}/pyvenv.cfg") else f"{path} may hold secrets"
    if writes and (HOOK_CONFIG.search(path) or HOOK_CONFIG.search(real)):
        return f"{path} configures the agent's hooks"
    if writes and confined and os.path.commonpath([real, project]) != project:
        return f"{path} is outside the project"
    return ""


def shell_objections(line: str, cwd: str, project: str) -> list[str]:
    """Why a command line is off limits."""
    reasons = [objection(path, project, writes, False) for path, writes in named_files(line, cwd)]
    acting = (words for words, _ in commands(line) if not ONLY_SHOWS & {*words})
    if any(SWITCHES_OFF.match(" ".join(words)) for words in acting):
        reasons.append("this would switch hooks off")
    return list(dict.fromkeys(filter(None, reasons)))


def main() -> int:
    """A crash blocks too, since the manifest says `on_error: block`."""
    event = json.load(sys.stdin)
    kind, project = event["tool_kind"], os.path.realpath(event["project_dir"])
    if kind == "shell":
        reasons = shell_objections(event["tool_input"]["command"], event["cwd"], project)
    else:
        reasons = [objection(path, project, kind == "write", True) for path in event["paths"]]
    if kind == "write" and not event["paths"]:
        reasons.append("this write names no file that can be checked")
    for reason in filter(None, reasons):
        print(f"Blocked: {reason}. If it is really needed, ask the user.", file=sys.stderr)
    return 2 if any(reasons) else 0


if __name__ == "__main__":
    sys.exit(main())
