"""A hook's packages come from the index that pip or uv is told of, whichever tool is there."""

import base64
import shutil
import sys
from pathlib import Path

import pytest

from tests.registry.servers import static_server
from tests.teams import PackageIndex, python_guard
from tests.world import CACHE

PIP_CONF, UV_TOML = ".config/pip/pip.conf", ".config/uv/uv.toml"
# Files in the home folder, and variables. OTHER is an index that lacks the package.
SETTINGS = {
    "pip.conf": {PIP_CONF: "[global]\nindex-url = URL"},
    "quiet pip": {PIP_CONF: "[global]\nquiet = 3\n[install]\nindex_url = URL"},
    "old place": {".pip/pip.conf": "[global]\r\nindex-url = URL\r\n"},
    "pip variable": {"PIP_INDEX_URL": "URL"},
    "relative file": {"PIP_CONFIG_FILE": "../my home/my.conf", "my.conf": "[global]\npypi-url=URL"},
    "relative links": {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": "../index/verdicts"},
    "uv.toml": {UV_TOML: 'index-url = "URL"'},
    "uv's pip table": {UV_TOML: '[pip]\nindex-url = "URL"'},
    "uv default": {UV_TOML: '[[index]]\nurl = "URL"\ndefault = true'},
    "uv first": {UV_TOML: '[[index]]\nname = "ours"\nurl = "URL"'},
    "uv flat": {UV_TOML: '[[index]]\nurl = "../../../index/verdicts"\nformat = "flat"'},
    "uv variable": {"UV_DEFAULT_INDEX": "URL"},
    "uv named": {"UV_INDEX": "ours=URL"},
}
SPLIT = {
    "pip's default": {UV_TOML: '[[index]]\nurl = "OTHER"', "PIP_INDEX_URL": "URL"},
    "pip's extra": {UV_TOML: '[[index]]\nurl = "OTHER"', "PIP_EXTRA_INDEX_URL": "URL"},
    "pip's links": {
        "UV_FIND_LINKS": "OTHER",
        "PIP_FIND_LINKS": "gone ../index/verdicts",
        "PIP_NO_INDEX": "1",
    },
    "no index": {
        UV_TOML: '[[index]]\nurl = "OTHER"',
        "PIP_FIND_LINKS": "../index/verdicts",
        "PIP_NO_INDEX": "true",
    },
    "uv's own": {UV_TOML: '[[index]]\nurl = "URL"', "PIP_INDEX_URL": "OTHER"},
}
QUICK = [("pip.conf", "with uv"), ("uv first", "without uv")]
ALL = [(name, uv) for name in SETTINGS for uv in ("with uv", "without uv")]
ALL += [(name, "with uv") for name in SPLIT]


@pytest.fixture
def public(world):
    """The requests that leave the machine. A proxy on loopback takes them, and refuses them."""
    with static_server(world.root / "nothing") as proxy:
        asked = []
        proxy.verify_request = lambda *request: asked.append(request)
        world.env |= {"HTTPS_PROXY": proxy.url, "XDG_CONFIG_DIRS": str(world.root / "xdg")}
        world.env |= {"PIP_RETRIES": "0", "UV_HTTP_RETRIES": "0"}
        yield asked


def add_uv(world):
    (world.bin / "uv").symlink_to(Path(sys.executable).with_name("uv"))


@pytest.mark.parametrize(
    ("name", "uv"),
    [case if case in QUICK else pytest.param(*case, marks=pytest.mark.system) for case in ALL],
)
def test_a_private_name_is_asked_only_of_the_users_index(world, public, name, uv):
    index, other = PackageIndex(world.root / "index"), PackageIndex(world.root / "other")
    index.add("verdicts", "1.0")
    if uv == "with uv":
        add_uv(world)
    for place, text in (SETTINGS | SPLIT)[name].items():
        text = text.replace("URL", index.folder.as_uri()).replace("OTHER", other.folder.as_uri())
        if place.isupper():
            world.env[place] = text
        else:
            world.write(world.home / place, text)
    world.install(python_guard(world), "bob")
    assert world.shell("bob", "forbidden").reason == "no forbidden, says verdicts 1.0"
    assert not public


@pytest.mark.system
def test_without_an_index_of_the_users_the_public_one_is_asked(world, public):
    add_uv(world)
    assert "could not be installed" in world.fails("install", python_guard(world), "-p", "bob")
    assert public


@pytest.mark.system
def test_the_settings_of_the_installation_of_python3_count_too(world, public):
    index = PackageIndex(world.root / "index")
    index.add("verdicts", "1.0")
    own = world.root / "python"
    world.write(own / "pip.conf", f"[global]\nindex-url = {index.folder.as_uri()}\n")
    (own / "lib").symlink_to(CACHE / "python-newest/lib")
    (own / "bin").mkdir()
    shutil.copy(CACHE / "python-newest/bin/python3", own / "bin")
    world.env["PATH"] = f"{own}/bin:{world.env['PATH']}"
    world.install(python_guard(world), "bob")
    assert world.shell("bob", "ls").passes and not public


@pytest.mark.system
def test_pip_gets_the_login_of_uvs_index_and_a_refusal_is_named(world, public):
    index = PackageIndex(world.root / "index")
    index.add("verdicts", "1.0")
    login = "Basic " + base64.b64encode(b"me:p@ss/word").decode()
    with static_server(index.folder) as server:
        server.fault = lambda it: it.headers["Authorization"] != login and it.answer(401)
        world.env |= {"UV_INDEX": f"our-index={server.url}", "UV_INDEX_OUR_INDEX_USERNAME": "me"}
        words = ("install", python_guard(world), "-p", "bob")
        said = world.fails(*words, env={"UV_INDEX_OUR_INDEX_PASSWORD": "mistyped"})
        assert "401" in said and "mistyped" not in said and "another Python" not in said
        world.run(*words, env={"UV_INDEX_OUR_INDEX_PASSWORD": "p@ss/word"})
        python_guard(world, ["absent"])
        said = world.fails(*words, env={"UV_INDEX_OUR_INDEX_PASSWORD": "p@ss/word"})
        assert server.url in said and "No matching distribution" in said and "word" not in said
    assert world.shell("bob", "ls").passes and not public


def test_a_uv_toml_that_cannot_be_read_is_not_passed_over(world, public):
    world.write(world.home / UV_TOML, "index-url = https://example.com\n")
    assert "uv.toml" in world.fails("install", python_guard(world), "-p", "bob")
    assert not public
