"""Team files with rules, and a program that notes its arguments."""

import json

TEAM_FILE = ".hubbound/config.toml"
SIX = """\
[rules.use-pnpm]
command = "npm install|i|ci|add"
block = "This project uses pnpm. Run the same with pnpm."
examples = { match = ["sudo npm i left-pad"], skip = ["npm run build"] }

[rules.frozen-migrations]
paths = ["migrations/**"]
exists = true
block = "Old migrations never change. Add a new one."

[rules.lint]
on = "post_action"
paths = ["*.py", "!vendor/**"]
run = ["ruff format {files}", "ruff check {files}"]

[rules.tests-before-commit]
command = "git commit"
run = "make test"
timeout = 50

[rules.changelog]
on = "agent_stop"
changed = ["src/api/**"]
unchanged = ["CHANGELOG.md"]
block = "The API changed. Add a line to CHANGELOG.md."

[rules.notes]
on = "session_start"
say_output = "cat NOTES.md"
"""
_NOTING = """\
#!/usr/bin/env python3
import json, os, sys
with open(os.environ["HOME"] + "/runs", "a") as runs:
    print(json.dumps([os.path.basename(sys.argv[0]), *sys.argv[1:]]), file=runs)
if os.path.exists(os.environ["HOME"] + "/failing"):
    sys.exit("it is broken")
"""


def sync_rules(world, text, *providers):
    """Write the team file, and sync it on a machine that has these agents."""
    world.has_agents(*providers or ["claude"])
    world.write(TEAM_FILE, text)
    return world.json("sync", "--yes")


def one_rule(world, *lines, provider="claude"):
    return sync_rules(world, "\n".join(["[rules.it]", *lines, ""]), provider)


def has_programs(world, *names):
    """Each notes how it was run, and fails after `start_failing`."""
    for name in names:
        world.write(world.bin / name, _NOTING, 0o755)


def start_failing(world):
    world.write(world.home / "failing", "")


def runs(world):
    """The runs of those programs since the last call."""
    path = world.home / "runs"
    lines = path.read_text().splitlines() if path.exists() else []
    path.unlink(missing_ok=True)
    return [json.loads(line) for line in lines]
