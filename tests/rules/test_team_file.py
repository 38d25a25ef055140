"""Rules in the settings file: their mistakes, their edits, and the command that writes them."""

import json

import pytest

from tests.rules.support import TEAM_FILE, one_rule, sync_rules
from tests.session import Session

GOOD = '[rules.good]\ncommand = "npm i"\nblock = "no"\n\n'
BLOCK = '\nblock = "no"'
#: The first line of each is the wrong one.
MISTAKES = {
    'comand = "x"' + BLOCK: "did you mean command?",
    'on = "pre_actoin"' + BLOCK: "did you mean pre_action?",
    'prompt = "x"' + BLOCK: "a rule on pre_action never has this",
    'changed = "x"' + BLOCK: "set `on` to agent_stop",
    'command = "x"\non = "session_start"\nsay = "y"': "a rule on session_start never has this",
    'ask = "x"\non = "agent_stop"': "a rule on agent_stop never has this",
    "exists = true" + BLOCK: "nothing without paths",
    'tools = "read"\ncommand = "x"' + BLOCK: "only a shell call has a command",
    'say = "y"' + BLOCK: "a rule has one action",
    'block = " "': "Write some text",
    "command = []" + BLOCK: "length >= 1",
    'command = "git add && git commit"' + BLOCK: "a pattern is for one command",
    "command = '^git\\s+push'" + BLOCK: "no regular expression",
    'command = "npm install | i"' + BLOCK: "bad pattern",
    'command = "--force"' + BLOCK: "starts with a program's name",
    'content = "(a"' + BLOCK: "not a regular expression",
    'content = "\\bword"' + BLOCK: "as a backspace",
    "content = 'a++'" + BLOCK: "possessive",
    "paths = 'src/[a'" + BLOCK: "bad glob",
    'paths = "*.py, *.js"' + BLOCK: "several globs go into a list",
    'paths = ".py"' + BLOCK: "an ending needs *",
    'paths = "*.(js|ts)"' + BLOCK: "no regular expression",
    'paths = "$HOME/.ssh/*"' + BLOCK: "the home folder is ~",
    'paths = "*.py"\non = "agent_stop"' + BLOCK: "use changed",
    'command = "npm install|yarn add"' + BLOCK: "make a list of the two commands",
    'command = "git push.*--force"' + BLOCK: "no regular expression",
    "content = 'a[[:space:]]'" + BLOCK: "knows no classes",
    'content = "WIP"\ncommand = "git commit"' + BLOCK: "this command shows none",
    'run = "sh $HUBBOUND_HOOK_DIR/check.sh"': "check.sh is not shipped",
    'run = "sh -c \'x {files}\'"\npaths = "*"': "a word of its own",
    'run = "eval x {files}"\npaths = "*"': "a word of its own",
    'run = "x {file}"\npaths = "*"': "the only placeholder",
    'run = "x {files}"': "has no files",
    'examples.match = "npm add"\ncommand = "npm i"' + BLOCK: "does not fit 'npm add'",
    'examples.skip = ["a.py"]\npaths = "*.py"\ncommand = "x"' + BLOCK: "its paths fits 'a.py'",
    f"examples.skip = '{'a' * 60}!'\ncontent = '(a+)+$'\ntimeout = 0.1" + BLOCK: "takes too long",
    'providers = ["bobb"]' + BLOCK: "did you mean bob?",
}


def test_a_mistake_is_named_with_its_line_and_the_installed_rules_keep_running(world):
    sync_rules(world, GOOD)
    for table, message in MISTAKES.items():
        world.write(TEAM_FILE, f"{GOOD}[rules.bad]\n{table}\n")
        output = " ".join(world.fails("sync", "--yes").split())
        assert "config.toml, line 6" in output and message in output, output
    world.write(TEAM_FILE, f'{GOOD}[rules.bad]\ncommand = "x"\n')
    assert "line 5, rules.bad: it has no action" in world.fails("sync")
    world.write(TEAM_FILE, '[[rules]]\nblock = "no"\n')
    assert "as in [rules.use-pnpm]" in world.fails("sync")
    assert Session(world).shell("npm i") == "Rule good: no"


def test_sync_points_to_a_check_that_runs_too_early_and_to_edits_in_another_scope(world):
    world.write(world.home / ".config/hubbound/config.toml", GOOD)
    notes = " ".join(one_rule(world, 'paths = "*.py"', 'run = "lint {files}"')["notes"])
    assert 'give it on = "post_action"' in notes and "`hubbound sync --scope user`" in notes
    world.run("sync", "--scope", "user")
    assert world.json("sync")["notes"] == []


def test_test_says_how_its_trial_differs_from_the_installed_rule(world):
    one_rule(world, f'run = "echo x >> {world.root}/runs"', 'mode = "observe"')
    world.write(TEAM_FILE, (world.project / TEAM_FILE).read_text() + GOOD)
    said = " ".join(world.json("test", "it", "--command", "ls")["warnings"])
    assert "scratch project" in said and "really run" in said and "observe mode" in said
    assert (world.root / "runs").read_text() == "x\n"
    assert "not installed yet" in world.run("test", "good", "--command", "npm i", "-p", "bob")


def test_a_manifests_rules_are_checked_in_the_same_way(world):
    rules = {"a": {"command": "npm i", "block": "no", "examples": {"match": "npm ci"}}}
    manifest = {"name": "house", "version": "1.0.0", "rules": rules}
    world.write("house/hubbound.json", json.dumps(manifest))
    assert "rules.a.examples.match" in world.fails("validate", "house")
    world.write("house/hubbound.json", json.dumps({**manifest, "rules": {}}))
    assert "content: this required key is missing" in world.fails("validate", "house")


def test_the_check_fails_after_any_edit_and_sync_applies_it(world):
    sync_rules(world, GOOD, "claude", "bob")
    agent = Session(world)
    for old, new, heard in [
        ('"no"', '"never"', "Rule good: never"),
        ("npm i", "npm ci", ""),
        ("block", 'mode = "observe"\nblock', ""),
        ("block", 'providers = "claude"\nblock', "Rule good: no"),
    ]:
        world.write(TEAM_FILE, GOOD.replace(old, new))
        assert "good" in world.run("sync", "--check", status=1)
        world.run("sync")
        world.run("sync", "--check")
        assert agent.shell("npm i") == heard
    assert not world.entries("bob")


def test_a_deleted_rule_goes_with_the_next_sync_and_leaves_no_trace(world):
    world.has_agents("claude")
    world.write(TEAM_FILE, "# ours\n")
    before = world.snapshot()
    sync_rules(world, GOOD + '[rules.other]\non = "session_start"\nsay = "hello"\n')
    for text in (GOOD, "# ours\n"):
        world.write(TEAM_FILE, text)
        assert "is no rule of this file" in world.run("sync", "--check", status=1)
        assert Session(world).shell("npm i")
        world.run("sync")
        assert not world.entries("claude", "session_start")
    assert world.snapshot() == before


def test_sync_mends_a_rules_edited_or_damaged_receipt(world):
    sync_rules(world, GOOD)
    receipt = world.store / "hooks/good/hubbound-receipt.json"
    whole = receipt.read_text()
    for text in (whole.replace('"pre_action"', '"post_action"'), whole.replace("npm", "x"), "{"):
        receipt.write_text(text)
        assert "hubbound sync`" in world.run("sync", "--check", status=1)
        world.run("sync")
        assert receipt.read_text() == whole


def test_without_providers_a_rule_goes_where_the_stores_hooks_are(world):
    world.install(world.artifact(), "devin")
    assert sync_rules(world, GOOD, "claude")["artifacts"][0]["providers"] == ["devin"]
    assert "bob will not have the rules good" in world.run("install", "git-context", "-p", "bob")


def test_a_rule_and_an_artifact_never_take_each_others_place(world):
    world.install(world.artifact("good"), "claude")
    assert "an artifact is called good" in world.fails("rule", "good", "--block", "no")
    world.write(TEAM_FILE, GOOD)
    assert "line 1: the installed artifact good has this name" in world.fails("sync", "--yes")
    world.run("uninstall", "good")
    sync_rules(world, (world.project / TEAM_FILE).read_text())
    assert "is the name of a rule" in world.fails("install", world.artifact("good"))
    assert Session(world).shell("npm i")


def test_sync_asks_before_a_command_that_came_with_the_repository(world):
    world.has_agents("claude")
    world.write(TEAM_FILE, GOOD + '[rules.theirs]\nrun = "make it"\n')
    world.commit()
    output = world.fails("sync")
    assert "lists theirs, which would be new here" in output and "make it" in output
    world.write(TEAM_FILE, GOOD + '[rules.theirs]\nrun = "make mine"\n')
    world.run("sync")


def test_without_vendoring_a_pulled_rule_runs_before_any_sync(world):
    sync_rules(world, "vendor = false\n" + GOOD)
    (world.store / "synced/good").unlink()
    assert Session(world).shell("npm i") == "Rule good: no" and not Session(world).shell("ls")


def test_rules_that_two_branches_add_both_run_after_the_merge(world):
    sync_rules(world, GOOD)
    world.commit()
    for branch in ("one", "two"):
        world.git("checkout", "-b", branch, "main")
        world.run("rule", branch, "--command", branch, "--run", "false")
        world.commit()
    world.git("merge", "one", check=False)
    assert Session(world).shell("one") and Session(world).shell("two")
    world.run("sync")
    world.commit()
    world.run("sync", "--check")


def test_the_command_writes_the_table_as_people_would_and_uninstall_takes_it_back(world):
    before = world.snapshot()
    flags = ("--command", "npm i", "--block", 'Say "pnpm".', "--examples", "match=sudo npm i")
    world.run("rule", "use-pnpm", *flags, "-p", "bob", "--dry-run")
    assert world.snapshot() == before
    world.run("rule", "use-pnpm", *flags, "-p", "bob")
    assert (world.project / TEAM_FILE).read_text() == (
        'format = 1\n\n[rules.use-pnpm]\ncommand = "npm i"\nblock = "Say \\"pnpm\\"."\n'
        'examples = {match = ["sudo npm i"]}\nproviders = ["bob"]\n'
    )
    assert Session(world, "bob").shell("npm i") == 'Rule use-pnpm: Say "pnpm".'
    world.run("sync", "--check")
    again = world.run(
        "rule", "use-pnpm", "--paths", "a", "--paths", "b", "--no-exists", "--ask", "?"
    )
    assert "this replaces the rule use-pnpm" in again and "cannot ask" in again
    assert not Session(world, "bob").shell("npm i") and Session(world, "bob").write("b")
    world.run("sync", "--check")
    world.run("uninstall", "use-pnpm")
    assert world.snapshot() == before


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (("it", "--command", "x"), "it has no action"),
        (("It!", "--block", "no"), "lower-case letters"),
        (("it", "--run", "API_TOKEN=ghp_" + "a1B2c3D4e5F6" * 3 + " x"), "seems to hold a secret"),
    ],
)
def test_the_command_changes_nothing_if_the_rule_is_wrong(world, flags, message):
    assert message in world.fails("rule", *flags, "-p", "bob")


def test_a_company_can_require_a_rule(world):
    world.write("company.toml", GOOD)
    one_rule(world, 'block = "no"')
    assert "good is not installed" in world.run(
        "sync", "--check", "--config", "company.toml", status=1
    )
    sync_rules(world, GOOD + '[rules.it]\nblock = "no"\n')
    world.run("sync", "--check", "--config", "company.toml")


@pytest.mark.parametrize(
    ("command", "is_blocked"),
    [
        ("hubbound rule fresh --command 'npm i' --block no", False),
        ("hubbound rule good --command x --block --help", True),
        ("hubbound rule fresh --run 'make it'", True),
    ],
)
def test_protect_paths_keeps_the_agent_from_replacing_a_rule(world, command, is_blocked):
    sync_rules(world, GOOD)
    world.install("protect-paths", "claude")
    assert ("hooks.weaken" in Session(world).shell(command)) == is_blocked


def test_of_many_differences_all_are_named_and_the_first_have_their_line(world):
    one_rule(world, 'command = "it"', 'block = "No."')
    tables = [f'[rules.r{n}]\ncommand = "tool{n}"\nblock = "No."\n' for n in range(60)]
    world.write(TEAM_FILE, "".join(tables))
    said = world.run("sync", "--check", status=1)
    assert "r49 is not installed (line 148)" in said and "r59 is not installed" in said
    assert "(line 178)" not in said
