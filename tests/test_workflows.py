"""The workflows of the publishing guide, run step by step against local repositories."""

import json
import re
import subprocess

import pytest
from ruamel.yaml import YAML

from tests.source.upstream import Upstream
from tests.teams import new_key, receipt_of, teammate
from tests.test_manual import BLOCK
from tests.world import CACHE, COMMAND, REPO

pytestmark = pytest.mark.system

WORKFLOWS = {
    title: body
    for _, title, body in BLOCK.findall((REPO / "docs/publishing.md").read_text(encoding="utf-8"))
    if title
}
RELEASE = ".github/workflows/release.yml"
UPGRADE = ".github/workflows/upgrade-hooks.yml"
PIPX = f"""\
#!/bin/sh
[ "$*" = "install a-source" ] && ln -s '{COMMAND}' "$HOME/bin/hubbound"
"""
# It keeps one pull request, and a stranger has opened another from a branch of the same name.
GH = """\
#!/bin/sh
[ -n "$GH_TOKEN" ] || exit 4
for last; do :; done
case "$1 $2 $3" in
"auth setup-git ") ;;
"pr list --head")
    ours=
    [ ! -e "$PULL_REQUEST" ] || ours=', {"number": 7, "isCrossRepository": false}'
    echo '[{"number": 3, "isCrossRepository": true}'"$ours]" ;;
"pr create --head") [ ! -e "$PULL_REQUEST" ] && cp "$last" "$PULL_REQUEST" ;;
"pr edit 7") cp "$last" "$PULL_REQUEST" ;;
*) exit 2 ;;
esac
"""


class Forge:
    """Holds the project's repository, and runs each job in a new home and clone."""

    def __init__(self, world):
        self.world = world
        self.bare = world.root / "acme/app.git"
        self.pull_request = world.root / "pull-request.md"
        self.context = {"vars.HUBBOUND_SOURCE": "a-source", "github.token": "a-token"}
        self.runs = 0
        world.git("init", "--bare", self.bare)

    def push(self):
        self.world.commit()
        self.world.git("push", self.bare, "main")

    def branches(self):
        return self.world.git("branch", "--format=%(refname:short)", cwd=self.bare).split()

    def clone(self, branch="main"):
        self.runs += 1
        machine = teammate(self.world, f"runner {self.runs}", clone=False)
        self.world.git("clone", "--depth=1", "-b", branch, self.bare.as_uri(), machine.project)
        return machine

    def run(self, path, ref="main"):
        """The names of the steps that failed."""
        workflow = YAML(typ="safe").load(WORKFLOWS[path])
        assert workflow["defaults"]["run"]["shell"] == "bash"
        (job,) = workflow["jobs"].values()
        runner = self.clone()
        env = self._variables(runner, ref) | workflow.get("env", {})
        failed = []
        for step in job["steps"]:
            if "run" not in step or (failed and step.get("if") != "${{ !cancelled() }}"):
                continue
            own = {key: self._filled(value) for key, value in step.get("env", {}).items()}
            argv = ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step["run"]]
            done = subprocess.run(argv, cwd=runner.project, env=env | own, stdin=subprocess.DEVNULL)
            if done.returncode:
                failed.append(step["name"])
        assert not list((runner.home / "tmp").iterdir())
        return failed

    def _variables(self, runner, ref):
        for name, script in (("pipx", PIPX), ("gh", GH)):
            runner.write(runner.home / "bin" / name, script, 0o755)
        for name in ("tmp", "runner"):
            (runner.home / name).mkdir()
        return {
            "HOME": str(runner.home),
            "PATH": f"{runner.home / 'bin'}:{runner.env['PATH']}",
            "TMPDIR": str(runner.home / "tmp"),
            "RUNNER_TEMP": str(runner.home / "runner"),
            "GITHUB_SERVER_URL": f"file://{self.world.root}",
            "GITHUB_REPOSITORY": "acme/app",
            "GITHUB_REF_NAME": ref,
            "PULL_REQUEST": str(self.pull_request),
        }

    def _filled(self, value):
        return re.sub(r"\$\{\{ (\S+) \}\}", lambda found: self.context[found[1]], value)


@pytest.fixture
def forge(world):
    return Forge(world)


def test_the_workflows_pass_actionlint(world):
    paths = [world.write(path, WORKFLOWS[path]) for path in (RELEASE, UPGRADE)]
    subprocess.run([CACHE / "actionlint/bin/actionlint", *paths], check=True)


def test_a_tag_is_tested_signed_and_published(world, forge):
    key = new_key(world)
    forge.context["secrets.HUBBOUND_SIGNING_KEY"] = key.read_text().strip()
    world.run("init", "my-guard")
    forge.push()
    assert forge.run(RELEASE, "v9.0.0") == ["Check that the tag is the manifest's version"]
    assert forge.branches() == ["main"]
    assert forge.run(RELEASE, "v0.1.0") == forge.run(RELEASE, "v0.1.0") == []

    user = teammate(world, clone=False)
    user.run("registry", "add", "team", f"{forge.bare}#registry", "--signer", f"{key}.pub")
    user.install("my-guard", "bob")
    assert user.shell("bob", "echo forbidden").reason

    for name, old, new in (
        ("cases.toml", '"pass"', '"block"'),
        ("hubbound.json", "0.1.0", "0.2.0"),
    ):
        file = world.project / "my-guard" / name
        file.write_text(file.read_text().replace(old, new))
    forge.push()
    assert forge.run(RELEASE, "v0.2.0") == ["Test"]
    assert user.json("outdated") == []


@pytest.mark.parametrize("flag", ["--vendor", "--no-vendor"])
def test_a_scheduled_upgrade_opens_one_pull_request_and_keeps_it_current(world, forge, flag):
    upstream = Upstream(world)
    upstream.release("1.0.0")
    registry = world.root / "registry"
    world.run("publish", world.artifact("other"), "-r", registry)
    world.git("init")
    world.run("install", f"{upstream.url}#v1.0.0:guard", "-p", "bob,claude", flag)
    world.run("install", "other", "-r", registry, "-p", "bob", "--mode", "observe")
    forge.push()
    assert forge.run(UPGRADE) == []
    assert forge.branches() == ["main"] and not forge.pull_request.exists()

    upstream.release("1.1.0")
    world.run("publish", world.artifact("other", version="1.0.1"), "-r", registry)
    assert forge.run(UPGRADE) == []
    body = forge.pull_request.read_text()
    assert "    guard 1.1.0 (was 1.0.0)" in body and "    other 1.0.1 (was 1.0.0)" in body

    upstream.release("1.2.0")
    (registry / "index/other.json").write_text(json.dumps("damaged"))
    assert forge.run(UPGRADE) == ["Upgrade"]
    assert "other was not upgraded" in forge.pull_request.read_text()
    reviewer = forge.clone("upgrade-hooks")
    assert receipt_of(reviewer)["source"]["ref"] == "v1.2.0"
    assert receipt_of(reviewer)["providers"] == receipt_of(world)["providers"]
