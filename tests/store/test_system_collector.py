"""The administrators' page gives settings with which rsyslog gathers each user's record."""

import json
import subprocess

import pytest

from tests.world import REPO, eventually


@pytest.mark.system
def test_the_manuals_collector_gathers_the_record(world):
    page = (REPO / "docs/administrators.md").read_text()
    settings = page.partition("```rsyslog\n")[2].partition("```")[0]
    gathered = world.root / "gathered.jsonl"
    settings = settings.replace('"/root/', f'"{world.root}/no/root/')
    settings = settings.replace("/home/*", f"{world.root}/*")
    settings = settings.replace("/var/log/hubbound.jsonl", str(gathered))
    file = world.write(
        world.root / "rsyslog.conf", f'global(workDirectory="{world.root}")\n{settings}'
    )
    world.install(world.artifact(), "bob")
    world.shell("bob", "forbidden")
    argv = ["/usr/sbin/rsyslogd", "-n", "-f", file, "-i", world.root / "pid"]
    with subprocess.Popen(argv) as collector:
        try:
            world.shell("bob", "fine")
            world.run("disable", "guard")
            assert eventually(lambda: gathered.exists() and gathered.read_text().count("\n") == 2)
        finally:
            collector.terminate()
    lines = [json.loads(line) for line in gathered.read_text().splitlines()]
    assert [line["entry"]["answer"] for line in lines] == ["block", "disable"]
    assert str(world.home) in lines[0]["file"] and lines[0]["host"]
