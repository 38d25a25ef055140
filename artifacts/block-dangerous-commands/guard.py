#!/usr/bin/env python3
# /// script
# dependencies = []
# ///
"""Object to commands that destroy files, git history, databases or infrastructure for good.

It reads the command line as its shell would. It cannot see inside scripts, aliases or programs.
"""

from __future__ import annotations

import sys

FOLDER = __file__.replace("\\", "/").rpartition("/")[0] or "."
if "hubbound" not in sys.modules:  # only a guard that the dispatcher forks has its part already
    store = "../../.." if FOLDER.split("/")[-3:-2] == ["pending"] else "../.."
    with open(f"{FOLDER}/{store}/parts/shell-fd5197225b838d1b5725491dec343116", "rb") as file:
        text = file.read()
    exec(text.partition(b"\n### module ")[0] + b"serve(text)", {"text": text})

from hubbound.runtime.shell.calls import Site
from hubbound.runtime.shell.rules import Rulebook
from hubbound.runtime.shell.verdicts import answer, is_excepted, verdict
from hubbound.runtime.shell.walk import calls_in

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from hubbound.runtime.shell.calls import Call
    from hubbound.runtime.shell.verdicts import Finding, Json

CLASSES = ("fs", "git", "db", "infra")
# The programs whose arguments a pattern cannot judge.
_ON_FILES = """
    rm rd del erase remove-item rimraf del-cli shx srm shred [io.directory]::delete rsync robocopy
    mv chmod chown chgrp setfacl chattr icacls takeown dd tee cp blkdiscard mkswap mke2fs
"""
_ON_DATA = """
    psql pgcli mysql mariadb mycli mysqlsh sqlite3 sqlite litecli duckdb sqlcmd invoke-sqlcmd osql
    sqlplus usql clickhouse clickhouse-client cqlsh cockroach snowsql snow trino presto beeline hive
    spark-sql bq turso wrangler prisma supabase heroku pscale gcloud aws influx cypher-shell mongo
    mongosh rails manage.py artisan console wp drush typeorm flask curl redis-cli
"""
ON_FILES, ON_DATA = set(_ON_FILES.split()), set(_ON_DATA.split())


def judge(event: Json) -> dict[str, str]:
    """The reply to a shell call."""
    options = event.get("options", {})
    rulebook = Rulebook(FOLDER, CLASSES)
    rulebook.add_own(options.get("rules", []))
    site = Site(event["project_dir"])
    site.worktrees = event.get("worktrees", [])
    site.scratch = options.get("scratch", [])
    calls = calls_in(event["tool_input"]["command"], event.get("shell", "sh"), site, event["cwd"])
    findings: list[Finding] = []
    for call in calls:
        rule_ids = list(_objections(call, calls, rulebook, options))
        if rule_ids and not call.is_dry_run and not is_excepted(call, options):
            findings += [(rule_id, " ".join(call.words)) for rule_id in rule_ids]
    return verdict(findings, rulebook, options)


def _objections(call: Call, calls: list[Call], rulebook: Rulebook, options: Json) -> Iterator[str]:
    matched = list(rulebook.matching(call))
    if call.program == "git" and (matched or call.args[:1] in (["push"], ["checkout"])):
        from repositories import git_objections

        earlier = calls[: calls.index(call)]
        matched = git_objections(call, matched, earlier, options.get("protected_branches", []))
    yield from matched
    is_on_disk = any(file.startswith("/dev/") and file != "/dev/null" for file in call.stage.writes)
    if call.program in ON_FILES or call.program.startswith(("mkfs", "newfs")) or is_on_disk:
        from deletions import file_objections

        yield from file_objections(call, calls)
    if call.program in ON_DATA or call.code:
        from statements import data_objections

        yield from data_objections(call)


if __name__ == "__main__":
    answer(judge)
