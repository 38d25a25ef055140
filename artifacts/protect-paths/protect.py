#!/usr/bin/env python3
# /// script
# dependencies = []
# ///
"""Object to showing or sending a secret, to changing the hooks, and to writing outside the project.

File tools are checked in full. In a shell command only the files that it names are seen: a guard
is no sandbox.
"""

from __future__ import annotations

import sys

FOLDER = __file__.replace("\\", "/").rpartition("/")[0] or "."
if "hubbound" not in sys.modules:  # only a guard that the dispatcher forks has its part already
    store = "../../.." if FOLDER.split("/")[-3:-2] == ["pending"] else "../.."
    with open(f"{FOLDER}/{store}/parts/shell-fd5197225b838d1b5725491dec343116", "rb") as file:
        text = file.read()
    exec(text.partition(b"\n### module ")[0] + b"serve(text)", {"text": text})

from hubbound.runtime.shell.calls import OPEN, Site
from hubbound.runtime.shell.operands import changed, named, sent, shown
from hubbound.runtime.shell.rules import Rulebook
from hubbound.runtime.shell.verdicts import answer, is_excepted, verdict
from hubbound.runtime.shell.walk import calls_in

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from hubbound.runtime.shell.calls import Call
    from hubbound.runtime.shell.verdicts import Finding, Json

CLASSES = ("secret", "hooks", "outside", "team")
_ON_VARIABLES = ("env", "printenv", "set", "export", "declare", "typeset", "get-childitem")


def judge(event: Json) -> dict[str, str]:
    """The reply to a call of a shell or of a file tool."""
    options = event.get("options", {})
    rulebook = Rulebook(FOLDER, CLASSES)
    site = Site(event["project_dir"])
    site.worktrees = event.get("worktrees", [])
    findings: list[Finding] = []
    # A tool that HubBound does not know may have both a command and paths.
    kinds = event.get("possible_kinds", [event["tool_kind"]])
    if kinds[0] == "shell":
        findings += _of_command(event, site, rulebook)
        kinds = kinds[1:]
    if kinds:
        from limits import Limits

        findings += Limits(site, options).of_tool(kinds[0], event["paths"])
    return verdict(findings, rulebook, options)


def _of_command(event: Json, site: Site, rulebook: Rulebook) -> list[Finding]:
    options = event.get("options", {})
    calls = calls_in(event["tool_input"]["command"], event.get("shell", "sh"), site, event["cwd"])
    copies: set[str] = set()
    findings = []
    for call in calls:
        found = [*_on_files(call, calls, options, copies), *_on_words(call, calls, rulebook)]
        if found and not is_excepted(call, options):
            findings += found
    return findings


def _on_files(call: Call, calls: list[Call], options: Json, copies: set[str]) -> Iterator[Finding]:
    is_concerned = changed(call) or shown(call) or sent(call)
    if is_concerned or (options.get("deny") and named(call)):
        from limits import Limits

        yield from Limits(call.site, options).of_call(call, calls, copies)


def _on_words(call: Call, calls: list[Call], rulebook: Rulebook) -> Iterator[Finding]:
    line = " ".join(call.words)
    if call.program == "hubbound":
        from switches import weakens_a_guard

        if weakens_a_guard(call):
            yield "hooks.weaken", line
    for rule_id in rulebook.matching(call):
        from exposure import fate

        is_only_used = rule_id.startswith("secret.") and not fate(call.stage, calls)
        if not call.is_dry_run and not is_only_used:
            yield rule_id, line
    if OPEN in line + call.stage.text or call.program in (
        *_ON_VARIABLES,
        "get-item",
        "get-content",
    ):
        from variables import variable_objections

        for rule_id in variable_objections(call, calls):
            yield rule_id, line


if __name__ == "__main__":
    answer(judge)
