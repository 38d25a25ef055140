"""A clone's programs run only with the user's trust, and only those that its packages chose."""

import pytest

from tests.safety import after_writing, at_a_stop, programs, ran

HAS_TESTS = '{"scripts": {"test": "vitest"}}'


@pytest.fixture
def clone(world):
    world.run("install", "tests-before-stop", "format-on-edit", "-p", "claude", "--scope", "user")
    world.git("init")
    world.write("Makefile", "test:\n")
    world.write(".prettierrc", "{}")
    programs(world, "make", folder=world.project / ".venv/bin")
    programs(world, "prettier", folder=world.project / "node_modules/.bin")
    return world


def started(world, **options):
    assert at_a_stop(world, scope="user", **options).passes
    assert after_writing(world, "a.md", scope="user", **options).passes
    return [line.split()[0] for line in ran(world)]


def test_a_users_hooks_run_a_projects_programs_only_while_it_is_trusted(clone):
    assert started(clone) == []
    assert [entry["notes"] for entry in clone.json("log", "--answer", "skipped")] == [
        ["this folder is not trusted"]
    ] * 2
    assert f"hubbound trust '{clone.project}'" in clone.run("doctor")
    (clone.project / "sub").mkdir()
    assert clone.json("trust", cwd=clone.project / "sub")["folders"] == [str(clone.project)]
    assert started(clone) == ["make", "prettier"]
    assert "hubbound trust" not in clone.run("doctor")
    assert clone.run("trust", "--list").strip() == str(clone.project)
    clone.run("trust", "--remove")
    assert started(clone) == []


def test_trust_covers_the_folders_below_and_no_namesake_or_link(clone):
    (clone.root / "my").mkdir()
    (clone.root / "my/link").symlink_to(clone.project)
    clone.run("trust", clone.root / "my")
    assert at_a_stop(clone, clone.root / "my/link", scope="user").passes and not ran(clone)
    clone.run("trust", clone.root)
    assert started(clone) == ["make", "prettier"]
    assert "still trusted" in clone.run("trust", "--remove")


def test_a_project_cannot_bring_its_own_trust(clone):
    clone.write(".state/hubbound/trusted.json", '{"format": 1, "folders": ["/"]}')
    assert started(clone, env={"XDG_STATE_HOME": str(clone.project / ".state")}) == []


def test_trust_needs_a_folder_that_is_there(world):
    world.fails("trust", "absent")
    world.fails("trust", cwd=world.home)


@pytest.mark.parametrize("on_error", ["allow", "block"])
def test_an_untrusted_guard_follows_on_error_and_names_the_command(world, on_error):
    guard = world.artifact(runs_project_code=True, on_error=on_error, tools=["shell"])
    assert "hubbound trust" in world.run("install", guard, "-p", "claude", "--scope", "user")
    reply = world.shell("claude", "forbidden", scope="user")
    assert "hubbound trust" in reply.stderr and bool(reply.reason) == (on_error == "block")
    for scope in ("project", "local"):
        world.install(guard, "claude", scope=scope)
        assert world.shell("claude", "forbidden", scope=scope).reason == "that is forbidden"


def test_each_file_gets_the_formatter_of_its_own_package_and_no_other(world):
    world.install("format-on-edit", "claude")
    programs(world, "ruff", "black", "prettier", "biome", "shfmt", "deno")
    files = {
        "pyproject.toml": "[tool.ruff.lint]\n[tool.black]\n",
        ".prettierrc": "{}",
        "api/ruff.toml": "",
        "cli/pyproject.toml": 'keywords = ["black"]\n[tool.isort]\nprofile = "black"\n[tool.ruff]',
        "api/v1/pyproject.toml": 'dev = ["pytest", "black>=24"]',
        "web/biome.json": "{}",
        "lint/biome.json": '{"formatter": {"enabled": false}}',
        "edge/deno.json": "{}",
        "old/.style.yapf": "",
    }
    for name, text in files.items():
        world.write(name, text)
    chosen = {
        "a.py": ["black my project"],
        "api/src/a.py": ["ruff api"],
        "cli/a.py": ["ruff cli"],
        "api/v1/a.py": ["black v1"],
        "web/src/a.ts": ["biome web"],
        "lint/a.ts": ["prettier my project"],
        "edge/a.ts": ["deno edge"],
        "old/a.py": [],  # its own is not installed
        "a.sh": [],  # none was chosen
    }
    for path, expected in chosen.items():
        assert after_writing(world, path).passes and ran(world) == expected, path


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"package.json": HAS_TESTS}, ["npm my project"]),
        ({"package.json": HAS_TESTS, "pnpm-lock.yaml": ""}, ["pnpm my project"]),
        ({"package.json": HAS_TESTS, "bun.lock": ""}, ["bun my project"]),
        (
            {"package.json": '{"packageManager": "yarn@4",' + HAS_TESTS[1:], "bun.lock": ""},
            ["yarn my project"],
        ),
        ({"pyproject.toml": "pytest", "uv.lock": ""}, ["uv my project"]),
        ({"pnpm-workspace.yaml": "", "apps/web/package.json": HAS_TESTS}, ["pnpm web"]),
        (
            {"package.json": HAS_TESTS, "yarn.lock": "", "web/package.json": HAS_TESTS},
            ["yarn my project"],
        ),
        (
            {"a/package.json": HAS_TESTS, "a/yarn.lock": "", "b/package.json": HAS_TESTS},
            ["yarn a", "npm b"],
        ),
    ],
)
def test_the_tests_run_with_the_package_manager_that_was_chosen(world, files, expected):
    world.git("init")
    world.install("tests-before-stop", "claude")
    programs(world, "npm", "pnpm", "yarn", "bun", "uv", "pytest")
    for name, text in files.items():
        world.write(name, text)
    assert at_a_stop(world).passes and ran(world) == expected
