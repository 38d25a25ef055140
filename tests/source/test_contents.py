"""A repository or a folder that is no artifact lists the ones that it holds."""

import json
import shlex
import shutil

import pytest

from tests.importing.support import plugin


def listed(world, source, **options):
    problems = world.json("install", source, "-p", "bob", status=1, **options)["problems"]
    return {each["file"]: (each["message"], shlex.split(each["fix"])) for each in problems}


@pytest.fixture
def collection(world, upstream):
    upstream.put("1.2.0", description="Blocks\nall.")
    upstream.put("2.0.0", "odd", "more/it's a=b $(c)")
    upstream.put("1.0.0", "sample", "tests/sample")
    upstream.put("1.0.0", "inner", "guard/inner")
    warden = plugin(world, version="0.3.0", description="Checks.")
    shutil.copytree(warden, upstream.path / "plugins/warden")
    world.write(upstream.path / "plugins/skills/.claude-plugin/plugin.json", "{}")
    (upstream.path / "outside").symlink_to(world.artifact("outside"))
    upstream.tag("v1")
    return upstream


@pytest.mark.parametrize(
    "form",
    [
        "git+file://{}",
        "{}",
        *(pytest.param(form, marks=pytest.mark.system) for form in ("{}#v1:gaurd", "git+{}@v1")),
    ],
)
def test_each_artifact_is_listed_with_an_address_that_installs_it(world, collection, form):
    found = listed(world, form.format(collection.path))
    assert {title: text for title, (text, _) in found.items()} == {
        "guard 1.2.0": "Blocks all.",
        "odd 2.0.0": "it has no description",
        "warden 0.3.0": "Checks.",
    }
    for title, (_, command) in found.items():
        assert ("#v1:" in command[-1]) == ("v1" in form)
        assert title in world.run(*command[1:], "-p", "bob")


def test_a_folder_that_holds_some_lists_only_those(world, collection):
    assert list(listed(world, f"{collection.url}#:plugins")) == ["warden 0.3.0"]
    (_, command), *_ = listed(world, ".", cwd=collection.path).values()
    assert command == ["hubbound", "install", "./guard"]


def test_a_manifests_text_stays_text_and_a_bad_one_hides_no_other(world):
    top = world.root / "hooks"
    loud = {"name": "a\x1b[2J", "version": 1, "description": "b\x1b]0;c\x07" + "d" * 5000}
    world.write(top / "loud/hubbound.json", json.dumps(loud))
    world.write(top / "broken/hubbound.toml", "= 1")
    (top / "linked").mkdir()
    (top / "linked/hubbound.json").symlink_to(world.artifact("private") / "hubbound.json")
    output = world.fails("install", top, "-p", "bob")
    assert r"a\x1b[2J 1: b\x1b]0;c\x07" in output and "\x1b" not in output and len(output) < 1000
    assert "broken: its manifest cannot be read" in output and "private" not in output


def test_a_long_list_is_cut_and_says_so(world):
    for number in range(120):
        world.write(f"hooks/{number}/hubbound.json", json.dumps({"name": f"hook{number}"}))
    output = world.fails("install", "./hooks", "-p", "bob")
    assert "holds at least 100" in output and output.count("fix: ") == 100


@pytest.mark.system
def test_an_address_in_the_list_has_no_credentials(world, collection):
    url = "https://hooks.invalid/hooks.git"
    secret = url.replace("//", "//me:s3cret@")
    world.git("config", "--global", f"url.file://{collection.path}.insteadOf", secret)
    output = world.fails("install", secret, "-p", "bob")
    assert f"'{url}#:guard'" in output and "s3cret" not in output


def test_a_repository_that_holds_none_says_what_is_missing(world, upstream):
    upstream.tag()
    assert "has no hubbound.json" in world.fails("install", upstream.url, "-p", "bob")
