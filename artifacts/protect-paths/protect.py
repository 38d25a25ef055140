#!/usr/bin/env python3
"""Refuse to touch secret files, to change the hook configs, or to write outside the project.

File tools are checked in full. In a shell command only plainly named secret files and hook
configs are seen: a guard is no sandbox.
"""

from __future__ import annotations

import json
import os
import re
import shlex
import sys

SECRET = re.compile(
    r"/(\.env(\.(?!example$|sample$|template$)[^/]*)?|\.netrc|\.pgpass|\.npmrc|\.pypirc"
    r"|\.git-credentials|id_(rsa|dsa|ecdsa|ed25519)|[^/]+\.(pem|key|p12|pfx)|credentials\.json"
    r"|\.aws/credentials|\.docker/config\.json|\.kube/config|\.(ssh|gnupg)(/.*)?)$",
    re.IGNORECASE,
)
HOOK_CONFIG = re.compile(
    r"/((\.|\.local/(share|state)/|Application Support/)hubbound(/.*)?|\.config/devin/config\.json"
    r"|\.git/(hooks(/.*)?|config)|\.github/(hooks(/.*)?|copilot/settings[^/]*)"
    r"|\.(bob|devin|xbot|claude|codex|gemini|qwen|cursor|copilot)"
    r"(/(settings/|hooks/)?(settings|hooks|config|hubbound)[^/]*\.(json|toml))?)$",
    re.IGNORECASE,
)
SWITCHES_OFF = re.compile(r"(?m)(^|[;&|(]|-m)\s*(\S*/)?hubbound\s+(disable|uninstall)\b")
CHANGERS = {"rm", "mv", "cp", "tee", "sed", "truncate", "chmod", "ln", "install", "dd"}
LOOKERS = {"echo", "printf", "ls", "test", "[", "stat"}


def objection(path: str, project: str, writes: bool, confined: bool) -> str:
    """Why a path is off limits, or nothing. A link counts as itself and as its target."""
    real = os.path.realpath(path)
    if SECRET.search(path) or SECRET.search(real):
        return "" if os.path.isfile(f"{real}/pyvenv.cfg") else f"{path} may hold secrets"
    if writes and (HOOK_CONFIG.search(path) or HOOK_CONFIG.search(real)):
        return f"{path} configures the agent's hooks"
    if writes and confined and os.path.commonpath([real, project]) != project:
        return f"{path} is outside the project"
    return ""


def shell_paths(command: str, cwd: str) -> list[tuple[str, bool]]:
    """The words of a command that may be files, each with whether it may be written."""
    lexer = shlex.shlex(command.replace("\n", " ; "), posix=True, punctuation_chars=True)
    lexer.whitespace_split = True
    try:
        words = list(lexer)
    except ValueError:  # an unbalanced quote, as in a here-document
        words = command.split()
    found, program = [], ""
    for before, word in zip([";", *words], words):
        is_target = before.endswith(">")
        if before in (";", "&&", "||", "|", "(", "sudo"):
            program = os.path.basename(word)
        elif is_target or program not in LOOKERS:
            path = os.path.normpath(os.path.join(cwd, os.path.expanduser(os.path.expandvars(word))))
            writes = is_target or (program in CHANGERS and (program != "sed" or "-i" in words))
            # A word such as `jq .api.key` only looks like a file.
            if writes or os.path.lexists(path) or os.path.basename(path).startswith(".env"):
                found.append((path, writes))
    return found


def main() -> int:
    """A crash blocks too, since the manifest says `on_error: block`."""
    event = json.load(sys.stdin)
    kind, project = event["tool_kind"], os.path.realpath(event["project_dir"])
    if kind == "shell":
        paths = shell_paths(event["tool_input"]["command"], event["cwd"])
    else:
        paths = [(path, kind == "write") for path in event["paths"]]
    reasons = [objection(path, project, writes, kind != "shell") for path, writes in paths]
    if kind == "shell" and SWITCHES_OFF.search(event["tool_input"]["command"]):
        reasons.append("this would switch hooks off")
    if kind == "write" and not paths:
        reasons.append("this write names no file that can be checked")
    for reason in filter(None, reasons):
        print(f"Blocked: {reason}. If it is really needed, ask the user.", file=sys.stderr)
    return 2 if any(reasons) else 0


if __name__ == "__main__":
    sys.exit(main())
