"""A line that the user appended to a TOML or YAML config is never lost."""

import tomllib

import pytest

FILES = {
    "kimi": ".kimi-code/config.toml",
    "vibe": ".vibe/hooks.toml",
    "hermes": ".hermes/config.yaml",
}
USER = ("--scope", "user")


def appended(world, provider, original, lines, **hook):
    file = world.write(world.home / FILES[provider], original)
    world.install(world.artifact(**hook), provider, scope="user")
    file.write_bytes(file.read_bytes() + lines.encode())
    return file


@pytest.mark.parametrize("provider", ["kimi", "vibe"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "lines",
    [
        'theme = "dark" # mine\n',
        "\n# why\nui.size = 2\n",
        'notes = """\n[[hooks]]\ntimeout = 1\n"""\ngrid = [\n[1],\n]\n[mine]\ntimeout = 2\n',
    ],
)
def test_uninstall_leaves_toml_as_if_the_lines_had_been_appended_to_the_original(
    world, provider, newline, lines
):
    original, lines = f'model = "x"{newline}', lines.replace("\n", newline)
    file = appended(world, provider, original, lines, triggers=["pre_action", "agent_stop"])
    world.run("uninstall", "guard", *USER)
    assert file.read_bytes().decode() == original + lines


def test_an_upgrade_that_drops_the_entry_keeps_the_line(world):
    file = appended(world, "kimi", "", 'theme = "dark"\n', triggers=["agent_stop"])
    world.artifact(version="1.1.0")
    world.run("upgrade")
    assert tomllib.loads(file.read_text())["theme"] == "dark"


@pytest.mark.parametrize(
    ("provider", "line", "timeout"),
    [("vibe", "tags = [ 'a' ] # mine\n", "600"), ("hermes", "      tags:\n        - a\n", "300")],
)
def test_sync_mends_the_entry_around_the_line(world, provider, line, timeout):
    file = appended(world, provider, "", line)
    whole = file.read_text()
    file.write_text(whole.replace(timeout, "1"))
    world.run("sync", *USER)
    assert file.read_text() == whole


@pytest.mark.parametrize(
    ("provider", "original", "line"),
    [
        ("kimi", 'theme = "light"\n', 'theme = "dark"\n'),
        ("hermes", "", "      theme: dark\n"),
        ("hermes", "", "      timeout: 5\n"),
        ("hermes", "", "        dark\n"),
    ],
)
def test_a_line_that_cannot_stay_stops_the_uninstall(world, provider, original, line):
    appended(world, provider, original, line)
    assert f"{FILES[provider]}, line " in world.fails("uninstall", "--all", "--force", *USER)


@pytest.mark.parametrize("line", ["theme: dark\n", "  on_x: []\n", "    - command: mine\n"])
def test_a_yaml_line_after_the_entry_stays(world, line):
    file = appended(world, "hermes", "model: x\n", line)
    world.run("uninstall", "guard", *USER)
    assert file.read_text().endswith(line) and "hubbound" not in file.read_text()


def test_a_repeated_event_in_yaml_hides_the_entry_and_is_reported(world):
    appended(world, "hermes", "model: x\n", "  pre_tool_call:\n    - command: mine\n")
    assert "is there twice" in world.run("sync", "--check", *USER, status=1)
    assert "is there twice" in world.run("doctor", status=1)


def test_a_config_keeps_its_hard_link(world):
    config = world.write(world.config("bob"), '{"theme": "dark"}')
    other = world.root / "dotfiles.json"
    other.hardlink_to(config)
    world.install(world.artifact(), "bob")
    assert "hubbound" in other.read_text()
    world.run("uninstall", "guard")
    assert other.read_text() == '{"theme": "dark"}' and other.samefile(config)
