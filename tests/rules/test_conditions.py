"""What each condition fits. Every command is text for a parser: none is ever run."""

import json
import os

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hubbound.runtime.shell.calls import Site
from hubbound.runtime.shell.patterns import is_about, matches, sieve_for
from hubbound.runtime.shell.walk import calls_in
from tests.rules.support import one_rule, sync_rules
from tests.session import Session
from tests.world import eventually

BLOCK = 'block = "no"'


def fitted(ask, *subjects):
    return [subject for subject in subjects if ask(subject)]


def test_a_command_is_read_as_the_guards_read_it(world):
    one_rule(world, 'command = ["git push -f|--force", "docker compose down"]', BLOCK)
    fitting = [
        "git -C sub push origin main --force",
        "true && bash -c 'git push -fu'",
        "echo $(env A=1 /usr/bin/git push -f)",
        "podman compose down",
    ]
    others = ["git push", "echo git push -f", "git commit -m 'push -f'", "cat <<E\ngit push -f\nE"]
    assert fitted(Session(world).shell, *fitting, *others) == fitting


WORDS = st.sampled_from(
    ["git", "GIT", "py", "python3", "docker", "podman", "push", "-f", "x", "--"]
)
TERMS = st.sampled_from(
    ["git", "python", "docker|x", "*", "p*", "push", "Push|x", "-f", "!x", "..."]
)


@settings(max_examples=500)
@given(st.lists(WORDS, min_size=1, max_size=4), st.lists(TERMS, min_size=1, max_size=3))
def test_the_quick_test_never_drops_a_pattern_that_matches(words, terms):
    calls = calls_in(" ".join(words), "sh", Site("/p"), "/p")
    pattern = " ".join(terms)
    is_match = any(is_about(pattern, call.program) and matches(pattern, call) for call in calls)
    assert sieve_for(calls)(pattern) or not is_match


def test_paths_take_in_what_a_shell_command_plainly_changes(world):
    for path in ("migrations/001.sql", "node_modules/x/package.json", "package.json", "a.sql"):
        world.write(path, "")
    one_rule(world, 'paths = ["migrations/**", "package.json"]', "exists = true", BLOCK)
    fitting = [
        "echo x >> migrations/001.sql",
        "cd migrations && rm 001.sql",
        "rm migrations/*.sql",
        "rm -rf migrations",
        "mv migrations old",
        "git mv migrations/001.sql b.sql",
        "cp a.sql migrations/001.sql",
        "find . -name '001.*' -exec rm {} +",
        "sudo tee package.json < a.sql",
    ]
    others = [
        "cat migrations/001.sql > b.sql",
        "cp migrations/001.sql b.sql",
        "cp a.sql migrations",
        "mv a.sql migrations/",
        "touch migrations/002.sql",
        "mkdir -p migrations",
        "rm -rf node_modules",
        "git checkout main",
        "ssh host rm migrations/001.sql",
    ]
    assert fitted(Session(world).shell, *fitting, *others) == fitting


def test_a_new_file_and_the_forms_of_a_glob(world):
    world.write("old.js", "")
    globs = '["*.{js,jsx}", "/docs", "gen", "!./vendor/", "!*.min.js"]'
    one_rule(world, f"paths = {globs}", "exists = false", BLOCK)
    agent = Session(world)
    fitting = ["a/new.js", "b.jsx", "docs/a.md", "gen/x/y.c"]
    others = ["old.js", "a.ts", "vendor/x/a.js", "a.min.js", "a/docs/a.md"]
    assert fitted(agent.write, *fitting, *others) == fitting
    assert agent.shell("touch c.js") and agent.shell("cp old.js c.js")
    assert not agent.shell("cp old.js c.ts")


def test_a_link_does_not_hide_a_file(world):
    world.write("migrations/001.sql", "")
    os.symlink("migrations", world.project / "m")
    one_rule(world, 'paths = "migrations/**"', BLOCK)
    assert Session(world).write("m/001.sql") and Session(world).shell("rm m/001.sql")


def test_tools_replace_changing(world):
    rules = '[rules.a]\npaths = "notes/**"\ntools = "read"\nblock = "reading"\n'
    rules += '[rules.b]\npaths = "*.pem"\ntools = ["read", "shell"]\nblock = "naming"\n'
    rules += '[rules.c]\ntools = "mcp:db"\nask = "database"\n'
    sync_rules(world, rules)
    agent = Session(world)
    assert agent.call("Read", file_path="notes/a.md") == "Rule a: reading"
    assert not agent.write("notes/a.md") and not agent.shell("cat notes/a.md")
    assert agent.shell("head key.pem") == "Rule b: naming" and not agent.shell("ls key.pem")
    assert agent.call("mcp__db__query") == "Rule c: database"
    assert agent.reply.specific["permissionDecision"] == "ask"
    assert not agent.call("mcp__mail__send")


def test_an_unknown_tool_is_judged_by_what_it_seems_to_do(world):
    one_rule(world, 'paths = "*.lock"', BLOCK)
    agent = Session(world)
    assert agent.call("FancyEdit", target_path="a.lock", text="x")
    assert not agent.call("FancyView", target_path="a.lock")


def test_content_is_the_text_that_is_written_to_a_file_that_fits(world):
    rule = "[rules.it]\npaths = '*.py'\ncontent = '^\\s*breakpoint\\(\\)$'\nblock = 'no'\n"
    sync_rules(world, rule, "claude", "codex", "bob")
    claude, codex, bob = (Session(world, name) for name in ("claude", "codex", "bob"))
    assert claude.write("a.py", "a = 1\r\n  breakpoint()\r\n")
    assert not claude.write("a.py", "# breakpoint()") and not claude.write("a.md", "breakpoint()")
    assert claude.call("Edit", file_path="a.py", old_string="x", new_string="breakpoint()")
    assert not claude.call("Edit", file_path="a.py", old_string="breakpoint()", new_string="")
    assert claude.call("MultiEdit", file_path="a.py", edits=[{"new_string": "breakpoint()"}])
    assert claude.shell("cat > a.py <<'E'\nbreakpoint()\nE")
    assert claude.shell("echo 'breakpoint()' | tee -a a.py")
    assert not claude.shell("echo 'breakpoint()'; echo x > a.py")
    patch = "*** Begin Patch\n*** Add File: a.py\n+{}\n*** Add File: b.md\n+{}\n*** End Patch\n"
    assert codex.call("apply_patch", command=patch.format("breakpoint()", "x"))
    assert not codex.call("apply_patch", command=patch.format("x", "breakpoint()"))
    diff = "<<<<<<< SEARCH\n{}\n=======\n{}\n>>>>>>> REPLACE\n"
    assert bob.call("apply_diff", path="a.py", diff=diff.format("x", "breakpoint()"))
    assert not bob.call("apply_diff", path="a.py", diff=diff.format("breakpoint()", "x"))


@pytest.mark.parametrize(("on_error", "is_blocked"), [("block", True), ("allow", False)])
def test_a_regular_expression_cannot_hang_an_event(world, on_error, is_blocked):
    slow = f"[rules.slow]\ncontent = '(a+)+$'\n{BLOCK}\ntimeout = 0.1\non_error = '{on_error}'\n"
    sync_rules(world, f"{slow}[rules.then]\ncontent = 'a!'\nsay = 'heard'\n")
    agent = Session(world)
    assert ("takes too long" in agent.write("a.txt", "a" * 60 + "!")) == is_blocked
    assert [entry["answer"] for entry in world.json("log")] == ["error", "context"]


def test_a_prompt_and_acting_once(world):
    one_rule(
        world, 'on = "prompt_submit"', "prompt = '(?i)deploy'", 'say = "Read it."', "once = true"
    )
    agent = Session(world)
    assert [agent.prompt(text) for text in ("hello", "Deploy", "deploy")] == ["", "Read it.", ""]
    assert Session(world, session_id="another").prompt("deploy") == "Read it."


def test_the_branch_is_that_on_which_the_command_would_run(world):
    one_rule(world, 'command = "git commit"', 'branch = ["main", "release/*"]', BLOCK)
    agent = Session(world)
    assert not agent.shell("git commit")
    world.commit()
    world.git("worktree", "add", "-b", "topic", "../other")
    fitting = [
        "git commit",
        "git commit && git checkout -b x",
        "git switch -c release/1; git commit",
    ]
    others = [
        "git checkout -b x && git commit",
        "git -C ../other commit",
        "cd ../other; git commit",
    ]
    fitting += ["mkdir new && cd new && git commit", "cd $SOMEWHERE && git commit"]
    others += ["git worktree add n -b n && cd n && git commit", "cd $(mktemp -d); git commit"]
    assert fitted(agent.shell, *fitting, *others) == fitting
    world.git("checkout", "--detach")
    assert not agent.shell("git commit") and agent.shell("git checkout main && git commit")


def test_a_rule_at_a_stop_sends_the_agent_back_for_its_rounds(world):
    one_rule(world, 'on = "agent_stop"', 'changed = "*.py"', BLOCK, "max_rounds = 2")
    world.commit()
    agent = Session(world)
    world.write("before.py", "")
    agent.prompt()
    assert not agent.stop()
    world.write("a.py", "")
    assert [agent.stop(stop_hook_active=bool(at)) for at in range(3)] == ["Rule it: no"] * 2 + [""]


def test_a_call_that_arrives_cut_short_is_blocked_by_a_guard_alone(world):
    sync_rules(world, f'[rules.a]\ncommand = "x"\n{BLOCK}\n[rules.b]\ncommand = "x"\nsay = "y"\n')
    Session(world).send("pre_action", "PreToolUse-Bash", tool_input='{"command": "ls')
    assert [(entry["hook"], entry["answer"]) for entry in world.json("log")] == [("a", "error")]


@pytest.mark.system
def test_an_edit_to_one_of_many_rules_takes_effect_at_once(world):
    tables = [f'[rules.r{at}]\ncommand = "tool{at}"\n{BLOCK}\n' for at in range(35)]
    sync_rules(world, "".join(tables))
    agent = Session(world)
    assert eventually(lambda: not agent.shell("ls") and any(world.state.glob("bytecode/*routes-*")))
    assert agent.shell("tool7") == "Rule r7: no"
    receipt = world.store / "hooks/r7/hubbound-receipt.json"
    receipt.write_text(receipt.read_text().replace('"no"', '"on"'))
    assert agent.shell("tool7") == "Rule r7: on"
    receipt.unlink()
    assert agent.shell("tool7") == "Rule r7: no"


def test_a_pattern_fits_the_forms_that_people_mean_by_it(world):
    patterns = ["rm -rf", "make deploy-*", "deploy.sh", "kubectl --context prod", "pip install"]
    one_rule(world, f"command = {json.dumps([*patterns, 'npm ci', 'helm --dry-run'])}", BLOCK)
    fitting = [
        *("rm -fr x", "rm -r -f x", "make ENV=prod deploy-eu", "bash ./deploy.sh now"),
        *("kubectl get pods --context prod", "kubectl --context=prod get pods"),
        *("pip3.12 install x", "npm --prefix web ci", "helm install --dry-run"),
    ]
    others = ["rm -r x", "bash -n deploy.sh", "kubectl --context dev get prod"]
    others += ["npm --silent run ci", "npm ci --help", "pipx install x"]
    assert fitted(Session(world).shell, *fitting, *others) == fitting


def test_searching_or_copying_a_folder_reads_its_files(world):
    world.write("exports/2024/a.csv", "")
    one_rule(world, 'paths = "exports/**"', 'tools = ["read", "search", "shell"]', BLOCK)
    agent = Session(world)
    fitting = ["grep -r x exports", "rg x exports/2024/", "cp -r exports /tmp/x"]
    fitting += ["tar czf a.tgz exports", "cd exports && grep -r x"]
    assert fitted(agent.shell, *fitting, "grep -r x .", "rg x", "ls exports") == fitting
    assert agent.call("Grep", pattern="x", path="exports") and not agent.call("Grep", pattern="x")


def test_a_convention_stays_in_the_project_and_a_secrets_name_counts_anywhere(world):
    rules = (
        '[rules.a]\npaths = ["*.md", "~/notes", "app/[id]/*", "*.{c, h}", "dist"]\nblock = "no"\n'
    )
    sync_rules(world, rules + '[rules.b]\npaths = "*.pem"\ntools = "read"\nblock = "no"\n')
    agent = Session(world)
    fitting = ["a.md", world.home / "notes/a.txt", "app/[id]/page.tsx", "a.h", "web/dist/a"]
    assert fitted(agent.write, *fitting, world.home / ".claude/plans/a.md") == fitting
    assert agent.call("Read", file_path=str(world.home / "key.pem"))


def test_with_a_command_that_changes_nothing_paths_are_those_that_it_names(world):
    one_rule(world, 'command = ["git add", "cp"]', 'paths = "*.db"', BLOCK)
    fitting = ["git add a.db", "cp a.txt b.db"]
    assert fitted(Session(world).shell, *fitting, "git add a.py; cat a.db", "cp a.db b") == fitting


def test_the_home_folder_in_a_pattern_and_an_option_with_a_suffix(world):
    one_rule(world, 'command = ["rm -r ~", "chmod ... $HOME/.ssh/*", "sed -i"]', BLOCK)
    fitting = ["rm -rf ~", 'rm -rf "$HOME/"', "chmod 644 ~/.ssh/id", "sed -i.bak s/a/b/ f"]
    assert fitted(Session(world).shell, *fitting, "rm -r ~/build", "sed s/a/b/ f") == fitting


def test_a_glob_with_a_dot_starts_at_the_project_root(world):
    rules = '[rules.a]\npaths = ["/**", "!./**"]\nblock = "no"\n'
    sync_rules(world, rules + '[rules.b]\npaths = "./{a,b}.txt"\nblock = "no"\n')
    fitting = [world.home / "a.py", "a.txt"]
    assert fitted(Session(world).write, *fitting, "a.py", "sub/a.txt") == fitting
