"""The manual's examples work as written, and the pages lead where they say."""

import inspect
import re
import shlex
import subprocess
import sys

import click
import pytest

from hubbound import api
from hubbound.cli.root import hubbound
from tests.replay.support import worked
from tests.session import Session
from tests.world import REPO, World

PAGES = [
    REPO / "README.md",
    REPO / "CHANGELOG.md",
    REPO / "CONTRIBUTING.md",
    *sorted(REPO.glob("docs/**/*.md")),
]
API_PAGE = REPO / "docs/reference/python.md"
WRITING = REPO / "docs/writing-hooks.md"
BLOCK = re.compile(r'(?ms)^```(\w*)(?: title="([^"]+)")?\n(.*?)^```$')
# A command goes on in the next line after a pipe.
COMMAND = re.compile(r"(?m)^\$ ((?:.*\|\n)*.*)\n((?:(?!\$ ).*\n)*)")
VARYING = re.compile(
    r"\d{4}-\d\d-\d\d \d\d:\d\d:\d\d|\d+ ms|(?<=ok )\d+|(?:allow|code)\s+[0-9a-f]{8}\b"
)


def name_of(page):
    return page.relative_to(REPO).as_posix()


def text_of(page):
    return page.read_text(encoding="utf-8")


def prose_of(page):
    return BLOCK.sub("", text_of(page))


def output_of(world, command):
    program, *words = shlex.split(command)
    if program == "hubbound":
        return world.run(*words)
    done = subprocess.run(
        ["sh", "-c", command], cwd=world.project, env=world.env, capture_output=True, text=True
    )
    assert done.returncode in (0, 2), done.stderr  # 2 is a block
    return done.stdout + done.stderr


def steady(output):
    """An output without its times, and without its spacing, which the times and the width move."""
    return " ".join(VARYING.sub("TIME", output).split())


def follow(world, page):
    """Do what a reader does: save each titled block, and type each command of a session."""
    typed = []
    for language, title, body in BLOCK.findall(text_of(page)):
        if title:
            world.write(title, body)
        if language != "console":
            continue
        for command, shown in COMMAND.findall(body):
            printed = output_of(world, command).replace(str(world.project), "/home/you/app")
            parts = [re.escape(steady(part)) for part in re.split(r"(?m)^\.\.\.$", shown)]
            assert re.fullmatch(".*".join(parts), steady(printed)), f"$ {command}\n{printed}"
            typed.append(command)
    return typed


def test_the_manuals_readme_leads_to_hooks_that_block_in_a_teammates_clone(world):
    world.git("init")
    worked(world, "git push --force")
    assert follow(world, REPO / "README.md")
    assert not world.git("status", "--porcelain")
    assert "no problems" in world.run("scan")
    world.allow(world.shell("claude", "npm ci").code)
    assert world.shell("claude", "npm ci").passes
    teammate = World(world.root, home="their home", project="clone")
    world.git("clone", ".", teammate.project)
    for provider in ("claude", "bob"):
        assert "git.force-push" in teammate.shell(provider, "git push --force").reason
        assert teammate.shell(provider, "npm ci").reason == "Rule use-pnpm: Use pnpm."


def test_the_manuals_rules_are_written_synced_and_shared(world):
    assert follow(world, REPO / "docs/rules.md")
    assert "This project uses pnpm." in world.shell("claude", "npm ci").reason


def test_the_manuals_tutorial_publishes_a_hook_and_leaves_only_its_source(world):
    assert follow(world, REPO / "docs/tutorial.md")
    assert [match["name"] for match in world.json("search", "-r", "default")] == ["no-npm"]
    assert sorted(path.name for path in world.project.iterdir()) == [".git", "no-npm"]


def test_the_manuals_python_hook_masks_a_token(world):
    assert follow(world, WRITING)
    world.run("validate", "mask-tokens")
    saving = next(body for _, _, body in BLOCK.findall(text_of(WRITING)) if "--event" in body)
    install, _, uninstall, test = saving.replace("~", shlex.quote(str(world.home))).splitlines()
    output_of(world, f"{install} --provider claude")
    call = {"tool_response": {"stdout": "saved ghp_1"}}
    Session(world, scope="user").send("post_action", "PostToolUse-Bash", **call)
    output_of(world, uninstall)
    assert "saved [token]" in output_of(world, test)


def test_the_manuals_guards_take_the_options_that_it_sets(world):
    blocks = BLOCK.findall(text_of(REPO / "docs/guards.md"))
    install, *others = "".join(body for _, _, body in blocks).splitlines()
    for command in (f"{install} --provider bob", *others):
        output_of(world, command)
    assert "team.deploy" in world.shell("bob", "make deploy-prod").reason
    assert world.shell("bob", "dropdb app_test_1").passes


def test_the_example_of_the_api_prints_what_the_page_shows(world):
    program, shown = (body for _, _, body in BLOCK.findall(text_of(API_PAGE)))
    argv = [sys.executable, "-c", program]
    done = subprocess.run(argv, cwd=world.project, env=world.env, capture_output=True, text=True)
    assert done.stdout == shown, done.stderr


def signature_of(name):
    """A function's name, parameters and defaults, as the page of the API writes them."""
    parameters = inspect.signature(getattr(api, name)).parameters.values()
    bare = [parameter.replace(annotation=parameter.empty) for parameter in parameters]
    return f"{name}{inspect.Signature(bare)}".replace("'", '"')


def test_the_page_of_the_api_gives_every_function_with_its_parameters():
    shown = re.findall(r"(?m)^\| `[a-z -]+` \| `(\w+\(.*\))` \|$", text_of(API_PAGE))
    functions = [name for name in api.__all__ if inspect.isfunction(getattr(api, name))]
    assert sorted(shown) == sorted(map(signature_of, functions))


def anchors_of(page):
    """The anchors that GitHub gives a page's headings."""
    headings = re.findall(r"(?m)^#+ (.*)", prose_of(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links_of(page):
    for target in re.findall(r"\]\((?!https?:)([^)]+)\)", prose_of(page)):
        path, _, anchor = target.partition("#")
        yield (page.parent / (path or page.name)).resolve(), anchor


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_every_link_leads_to_a_file_and_its_heading(page):
    for path, anchor in links_of(page):
        assert path.exists()
        assert not anchor or anchor in anchors_of(path), f"{path.name}#{anchor}"


def test_the_readme_leads_to_every_page():
    readme, *others = PAGES
    assert set(others) <= {path for path, _ in links_of(readme)}


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_every_command_that_a_page_names_has_the_options_that_it_gives(page):
    for line in re.findall(r"(?m)(?:^|`|^\$ )hubbound ([a-z][^`|\n]*)", text_of(page)):
        words = re.sub(r"'[^']*'", "", line).split()
        command = hubbound
        while words and isinstance(command, click.Group):
            command = command.get_command(click.Context(command), words.pop(0))
            assert command, line
        known = {flag for option in command.params for flag in option.opts + option.secondary_opts}
        assert {word for word in words if word.startswith("--")} <= known, line


def test_the_page_of_commands_names_every_command():
    text = text_of(REPO / "docs/reference/commands.md")
    commands = hubbound.list_commands(click.Context(hubbound))
    assert commands
    assert [command for command in commands if f"`{command}" not in text] == []
