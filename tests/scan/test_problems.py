"""`scan` finds what is wrong with a hook, and raises no false alarm."""

import json
import shlex

import pytest

from hubbound import api
from hubbound.provider.catalog import load_adapters
from hubbound.runtime.imported.dialects import DIALECTS
from tests.scan.configs import CLAUDE, at_root, flat, group, grouped, kinds, running, scan, write

GOOSE = ".agents/plugins/a/hooks/hooks.json"
MISSING = [
    "./gone.sh",
    '"$CLAUDE_PROJECT_DIR"/gone.sh --flag',
    'python3 -u "${CLAUDE_PROJECT_DIR:-.}/gone.py"',
    'sh "$(git rev-parse --show-toplevel)/gone.sh"',
    "~/gone.sh",
    'A=1 env B=2 sh "$HOME/gone.sh" > log.txt',
    "cd tools && sh gone.sh",
    "tools/here.sh && tools/gone.sh",
    "cat | tools/gone.sh || exit 2",
    "sh -c 'timeout 5 ./gone.sh'",
    'D="$CLAUDE_PROJECT_DIR/tools"; . "$D/gone.sh"',
    "uv run --script gone.py",
    "npx -y tsx tools/gone.ts",
    'cd -- "$CLAUDE_PROJECT_DIR" && python3 -X utf8 gone.py',
    "sh /home/$USER/gone.sh",
]
FINE = [
    '"$CLAUDE_PROJECT_DIR/tools/here.sh"',
    "'tools/with space.sh'",
    "cd tools && ./here.sh",
    'cd "$(dirname "$0")" && ./gone.sh',
    "sh tools/plain.sh gone.py",
    "[ -f gone.sh ] && ./gone.sh",
    "test -x gone.sh || exit 0; ./gone.sh",
    "command -v gone >/dev/null && gone",
    "command -v gone >/dev/null || exit 0; gone",
    "if which gone; then gone; fi",
    "true && [ -f gone.sh ] && ./gone.sh",
    "gone || true",
    "gone --version >/dev/null 2>&1 && gone",
    "cd elsewhere 2>/dev/null && ./gone.sh",
    "cd elsewhere || exit 0; ./gone.sh",
    "./gone.sh 2>/dev/null",
    "tools/here.sh || ./gone.sh",
    "{ gone; } || true",
    "f() { echo; }; f",
    "export A=1; : ; echo ./gone.sh > out/gone.log; printf x >> gone.txt; exit 0",
    "$UNKNOWN/gone.sh",
    '"${UNKNOWN:-.}/gone.sh"',
    "$(find . -name x)/gone.sh",
    "npx prettier --write gone.js",
    "npx next.js",
    "uv run ruff check gone.py",
    "uv run --directory elsewhere gone.py",
    "python3 -m gone",
    "python3 -c 'import gone'",
    "python3 - <<END\ngone\nEND",
    "node_modules/.bin/gone",
    "sh dist/gone.sh",
    "make tool && ./gone",
    "echo true > made.sh; sh made.sh",
    "PATH=$PATH:tools gone",
    ". tools/plain.sh; gone",
    "sh tools/*.sh",
    r"python3 %USERPROFILE%\gone.py",
    "bash -l -c gone",
    "zsh -c gone",
    "ruby -S gone.rb",
    "in-venv check",
    "sh .git/hooks/pre-commit",
    "deno run -A npm:gone/cli.js",
    "python3 -m venv env && env/bin/pip list",
    "git submodule update --init && sh gone/a.sh",
    "time { gone; }",
    'echo "$URL"/home/feed',
    "docker exec box sh /home/dev/a.sh",
    "# gone",
    "$(" * 2000,
]


@pytest.fixture
def tools(world):
    world.write("tools/here.sh", "#!/bin/sh\n", 0o755)
    world.write("tools/with space.sh", "#!/bin/sh\n", 0o755)
    world.write("tools/plain.sh", "")
    world.write(".venv/bin/in-venv", "#!/bin/sh\n", 0o755)
    (world.project / ".git").mkdir()
    for program in ("uv", "npx", "make", "which", "zsh", "deno", "docker", "ruby"):
        world.write(world.bin / program, "#!/bin/sh\n", 0o755)


def test_a_missing_script_is_found_however_it_is_named(world, tools):
    commands = [command.replace("gone", f"gone{n}") for n, command in enumerate(MISSING)]
    world.write(CLAUDE, grouped(*commands))
    problems = scan(world, "-p", "claude", env={"USER": "ann"})["problems"]
    assert [each["kind"] for each in problems] == ["missing_script"] * len(MISSING), problems
    assert all(f"gone{n}." in each["message"] and each["fix"] for n, each in enumerate(problems))


def test_what_is_guarded_unknown_or_built_is_no_problem(world, tools):
    world.write(CLAUDE, grouped(*FINE, group("Get-Gone", shell="powershell")))
    world.write(".github/hooks/a.json", flat("Get-Other", key="powershell"))
    world.write(".github/hooks/b.json", flat("./here.sh", key="bash", cwd="tools"))
    world.write(".github/hooks/data.json", "[1]")
    write(world, "~/.cursor/hooks.json", flat("sh hooks.json"))
    world.write(".claude/agents/a.md", "---\nhooks:\n  pre: |\n    gone\n---\n")
    assert scan(world)["problems"] == []


def test_a_script_that_git_ignores_is_made_by_something_unless_its_config_is_private(world):
    world.git("init")
    world.write(CLAUDE, grouped("sh generated/a.sh"))
    world.write(".gitignore", "generated\n")
    assert kinds(world, "-p", "claude") == []
    world.write(".gitignore", "generated\n.claude\n")
    assert kinds(world, "-p", "claude") == ["missing_script"]


def test_a_missing_program_is_found_unless_the_settings_give_a_path(world, tools):
    world.write("a.py", "#!/usr/bin/env -S gone run\n", 0o755)
    world.write(CLAUDE, grouped("cat | here.sh", group("gone", args=["-x"]), "./a.py"))
    assert kinds(world, "-p", "claude") == ["missing_program"] * 3
    path = {"PATH": str(world.project / "tools")}
    world.write(CLAUDE, grouped("here.sh", env=path))
    assert kinds(world, "-p", "claude") == []


def test_the_fix_fits_the_reason_why_something_is_missing(world):
    world.write("node_modules/.bin/linter", "", 0o755)
    world.write(".gitmodules", '[submodule "a"]\n\tpath = shared/hooks\n')
    world.write("windows.sh", "#!/bin/sh\r\n", 0o755)
    world.write(CLAUDE, grouped("linter", "./windows.sh", "sh shared/hooks/a.sh", "sh shared/a.sh"))
    fixes = [each["fix"] for each in scan(world, "-p", "claude")["problems"]]
    words = ["`npx linter`", "LF", "git submodule", "restore"]
    assert all(word in fix for word, fix in zip(words, fixes, strict=True))


def test_a_script_is_looked_for_in_vs_codes_workspace(world):
    world.write(".github/hooks/a.json", flat("sh gone.sh", cwd="${workspaceRoot}"))
    assert kinds(world, "-p", "copilot") == ["missing_script"]


def test_the_fix_for_a_script_that_is_not_executable_is_quoted(world):
    world.write("a; b/it's.sh", "#!/bin/sh\n")
    world.write(CLAUDE, grouped('"./a; b/it\'s.sh"'))
    (problem,) = scan(world, "-p", "claude")["problems"]
    assert shlex.split(problem["fix"].split("`")[1]) == ["chmod", "+x", "a; b/it's.sh"]


def test_codex_does_not_set_claudes_variable(world, tools):
    commands = ['"$CLAUDE_PROJECT_DIR"/tools/here.sh', '"${CLAUDE_PROJECT_DIR:-.}"/tools/here.sh']
    world.write(".codex/hooks.json", grouped(*commands))
    (problem,) = scan(world, "-p", "codex")["problems"]
    assert "Codex does not set CLAUDE_PROJECT_DIR" in problem["message"]


@pytest.mark.parametrize(
    ("event", "fix"),
    [
        ("PreToolUze", 'rename it to "PreToolUse"'),
        ("preToolUse", 'rename it to "PreToolUse"'),
        ("BeforeTool", 'rename it to "PreToolUse"'),
        ("PreCommit", "remove it"),
        ("TeammateIdle", None),
        ("SessionPause", None),
    ],
)
def test_an_unknown_event_is_told_from_a_newer_one(world, event, fix):
    world.write(CLAUDE, grouped("echo x", event=event))
    found = scan(world, "-p", "claude")
    assert [each["kind"] for each in found["problems"]] == ["unknown_event"] * bool(fix)
    assert all(each["fix"].startswith(fix) for each in found["problems"])
    assert bool(running(found)) != bool(fix)


@pytest.mark.parametrize(
    ("provider", "name", "content", "kind"),
    [
        ("claude", CLAUDE, "// mine\n" + grouped("echo x"), "rejected"),
        ("codex", ".codex/hooks.json", grouped("echo x", version=1), "rejected"),
        ("cursor", ".cursor/hooks.json", flat("echo x", "PreToolUse"), "unknown_event"),
        (
            "kimi",
            "~/.kimi-code/config.toml",
            "[[hooks]]\nevent='Stop'\ncommand='a'\nb=1",
            "rejected",
        ),
        ("goose", GOOSE, "// mine\n" + grouped("echo x"), "rejected"),
        ("droid", ".factory/hooks.json", grouped("echo x"), "malformed"),
        ("qwen", ".qwen/settings.json", grouped(group("echo x", type="shell")), "malformed"),
        ("claude", CLAUDE, at_root("echo x"), "malformed"),
        ("claude", CLAUDE, grouped({"command": "echo x"}, event="Stop"), "malformed"),
    ],
)
def test_no_hook_runs_from_a_file_that_the_agent_does_not_take(
    world, provider, name, content, kind
):
    write(world, name, content)
    found = scan(world, "-p", provider)
    assert [each["kind"] for each in found["problems"]] == [kind] and not running(found)


def test_the_fix_for_claudes_layout_in_another_agents_file_keeps_the_hook(world):
    world.write(".devin/hooks.v1.json", grouped("echo x"))
    world.write(".cursor/hooks.json", grouped("echo x", event="stop", version=1))
    assert [each["fix"] for each in scan(world)["problems"]] == [
        'take each handler out of its inner "hooks"',
        'move the events out of "hooks", to the top',
    ]


def test_a_timeout_in_the_other_unit_is_found(world):
    def timed(*values):
        return [group(f"echo {value}", timeout=value) for value in values]

    world.write(CLAUDE, grouped(*timed(30, 1800, 3600, 18000, 86400, 30000)))
    world.write(".gemini/settings.json", grouped(*timed(30, 500, 30000), event="BeforeTool"))
    world.write(".qwen/settings.json", grouped(*timed(30, 30000)))
    problems = [(each["provider"], each["kind"], each["fix"]) for each in scan(world)["problems"]]
    assert problems == [
        ("claude", "timeout_unit", "write 30"),
        ("gemini", "timeout_unit", "write 30000"),
    ]


def test_a_hook_fires_twice_only_where_the_agent_runs_both(world):
    for name in (CLAUDE, "~/.claude/settings.json", ".codex/hooks.json", "~/.codex/hooks.json"):
        write(world, name, grouped("echo x"))
    (problem,) = scan(world)["problems"]
    assert (problem["provider"], problem["kind"]) == ("codex", "duplicate")
    assert ".codex/hooks.json and in ~/.codex/hooks.json" in problem["message"]


def test_the_same_command_for_other_calls_does_not_fire_twice(world):
    world.write(".codex/hooks.json", grouped(group("echo x", "Bash"), group("echo x", "Edit")))
    conditions = [group("echo x", "Shell", **{"if": f"Shell({word} *)"}) for word in "ab"]
    world.write(".xbot/hooks.json", grouped(*conditions, enable_command_hooks=True))
    assert kinds(world) == []
    world.write(".codex/hooks.json", grouped(group("echo x", "Bash"), group("echo x", "Edit|Bash")))
    assert kinds(world, "-p", "codex") == ["duplicate"]


def test_copilot_runs_its_own_copy_and_claudes_and_one_mistake_is_one_problem(world):
    world.write(CLAUDE, grouped("echo x", "./gone.sh"))
    world.write(".github/hooks/a.json", flat("echo x", key="bash"))
    problems = [(each["provider"], each["kind"]) for each in scan(world)["problems"]]
    assert problems == [("claude", "missing_script"), ("copilot", "duplicate")]


def test_more_agents_run_a_command_each_time_unless_it_has_one_name(world):
    twice = grouped("echo x", "echo x")
    for name in (".factory/settings.json", ".openhands/hooks.json", GOOSE):
        world.write(name, twice)
    for_vibe = "[[hooks]]\nname = '{}'\ntype = 'pre_tool'\ncommand = 'echo x'\n".format
    world.write(".vibe/hooks.toml", for_vibe("a") + for_vibe("b"))
    assert kinds(world) == ["duplicate"] * 4
    world.write(".vibe/hooks.toml", for_vibe("a") * 2)
    filtered = [{**group("echo x"), "commandRegex": word} for word in ("git", "npm")]
    world.write(".factory/settings.json", grouped(*filtered))
    assert kinds(world, "-p", "vibe,droid") == []


def test_xbot_at_home_loads_the_users_file_twice(world):
    write(world, "~/.xbot/hooks.json", grouped("echo x", enable_command_hooks=True))
    assert kinds(world, "-p", "xbot", cwd=world.home) == []
    write(world, "~/.xbot/config.json", json.dumps({"agent": {"work_dir": str(world.home)}}))
    assert kinds(world, "-p", "xbot") == ["duplicate"]


def test_a_home_folder_is_a_problem_only_if_it_is_one_persons_in_a_shared_file(world):
    homes = ["/Users/ann", "/home/bo", r"C:\Users\Cy Do", "/mnt/c/Users/di"]
    fine = ["/home/runner", "/home/vscode", "/home/linuxbrew", "src/home/ann", "http://a/home/ann"]
    world.write(CLAUDE, grouped(*(f"echo '{path}/a.sh'" for path in homes + fine)))
    for name in (".claude/settings.local.json", "~/.claude/settings.json", ".qwen/settings.json"):
        write(world, name, grouped("echo /Users/ann/a.sh"))
    world.write(".gitignore", ".qwen\n")
    world.git("init")
    problems = scan(world)["problems"]
    assert {(each["kind"], each["file"]) for each in problems} == {("home_path", CLAUDE)}
    assert all(home in each["message"] for home, each in zip(homes, problems, strict=True))
    world.git("add", "-f", ".claude/settings.local.json")
    assert len(scan(world, "-p", "claude")["problems"]) == len(homes) + 1


def test_the_import_in_a_fix_copies_the_script_out_of_the_home_folder(world):
    script = write(world, "~/bin/guard.sh", "#!/bin/sh\necho mine\n", 0o755)
    world.write(CLAUDE, grouped(shlex.quote(str(script))))
    (problem,) = scan(world, "-p", "claude")["problems"]
    world.run(*shlex.split(problem["fix"].split("`")[1])[1:])
    assert any("echo mine" in path.read_text() for path in world.project.rglob("guard.sh"))


def test_each_import_that_is_offered_works_from_a_subfolder(world, tools):
    world.write(CLAUDE, grouped("tools/here.sh"))
    write(
        world, "~/.codex/config.toml", "hooks.Stop = [{hooks = [{type='command', command='ls'}]}]"
    )
    world.write(".vibe/hooks.toml", "hooks = [{type='pre_tool', command='echo x'}]")
    world.write(".qwen/settings.json", grouped("./gone.sh"))
    offered = scan(world, cwd=world.project / "tools")["imports"]
    assert offered == [
        "hubbound import ../.claude/settings.json --output ../my-hooks/claude-settings",
        "hubbound import ~/.codex/config.toml --output ~/my-hooks/codex-config",
    ]
    for command in offered:
        world.run(*shlex.split(command)[1:], cwd=world.project / "tools")


def test_the_adapters_agree_with_what_imported_hooks_are_given(world):
    adapters = load_adapters(api.Machine.scratch(world.home, world.project))
    for name, dialect in DIALECTS.items():
        assert tuple(adapters[name].loads.variables or ()) == dialect.variables
        assert not (adapters[name].loads.repeats and dialect.runs_once)


def test_claudes_variable_needs_quotes_only_where_the_projects_path_has_a_space(world, tools):
    unquoted = "sh $CLAUDE_PROJECT_DIR/tools/here.sh"
    quoted = ['sh "$CLAUDE_PROJECT_DIR"/tools/here.sh', 'echo "see $CLAUDE_PROJECT_DIR/tools"']
    world.write(CLAUDE, grouped(unquoted, *quoted))
    (problem,) = scan(world, "-p", "claude")["problems"]
    assert "has a space" in problem["message"] and '"$CLAUDE_PROJECT_DIR"' in problem["fix"]
    assert world.execute(unquoted, "claude", {}).status
    plain = world.project.rename(world.root / "plain")
    assert scan(world, "-p", "claude", cwd=plain)["ok"]


def test_the_fix_for_another_agents_event_names_this_agents(world):
    world.write(".gemini/settings.json", grouped("echo x"))
    (problem,) = scan(world)["problems"]
    assert 'rename it to "BeforeTool"' in problem["fix"]
