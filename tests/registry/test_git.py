"""What is published to a git repository is what a teammate installs, whatever git is set to do."""

import shutil

import pytest

from tests.registry.releases import release
from tests.registry.servers import static_server
from tests.world import GUARD, LIBRARY

WORDS = b"a,b\r\nc,d\n$Id$\n"
POINTER = f"version https://git-lfs.github.com/spec/v1\noid sha256:{'0' * 64}\nsize 9\n"
SETTINGS = """\
[core]
autocrlf = true
eol = crlf
safecrlf = true
attributesFile = ~/attributes
excludesFile = ~/ignored
[clone]
defaultRemoteName = upstream
[push]
default = nothing
[remote "origin"]
pushurl = /nowhere
[filter "shout"]
clean = tr a-z A-Z
smudge = tr a-z A-Z
required = true
"""


@pytest.fixture
def guard(world):
    return world.artifact(script=GUARD, files={"lib.sh": LIBRARY, "words.csv": WORDS})


@pytest.fixture
def bare(world):
    world.git("init", "--bare", world.root / "hooks.git")
    return world.root / "hooks.git"


def seed(world, bare, files):
    """Push one commit to a repository, and return the clone that it was made in."""
    clone = world.root / "clone"
    for path, content in files.items():
        world.write(clone / path, content)
    world.commit(clone)
    world.git("push", bare, "HEAD:main", cwd=clone)
    return clone


def set_up_git_badly(world):
    world.write(world.home / ".gitconfig", SETTINGS)
    world.write(world.home / "attributes", "* text filter=shout ident\n")
    world.write(world.home / "ignored", "*.zip\n")


def assert_a_teammate_installs(world, *source):
    env = {"XDG_CACHE_HOME": str(world.root / "teammate")}
    world.run("install", *source, "-p", "bob", env=env)
    assert (world.store / "hooks/guard/words.csv").read_bytes() == WORDS


@pytest.mark.parametrize(
    "attributes",
    [
        "* text eol=lf",
        pytest.param("* text eol=crlf ident", marks=pytest.mark.system),
        pytest.param("*.zip working-tree-encoding=UTF-16LE", marks=pytest.mark.system),
        pytest.param("*.zip filter=lfs diff=lfs merge=lfs -text", marks=pytest.mark.system),
    ],
)
def test_the_repositorys_attributes_leave_an_archive_alone(world, guard, bare, attributes):
    if "lfs" in attributes:
        world.git("lfs", "install", "--skip-repo")
    clone = seed(world, bare, {".gitattributes": attributes + "\n"})
    world.run("publish", guard, "-r", bare)
    assert_a_teammate_installs(world, "guard", "-r", bare)
    # A plain clone is a good folder registry too, as when it is served as a site.
    shutil.rmtree(world.root / "teammate")
    world.git("pull", bare, "main", cwd=clone)
    assert_a_teammate_installs(world, "guard", "-r", clone)


def test_the_users_git_settings_change_nothing(world, guard, bare):
    set_up_git_badly(world)
    world.run("publish", guard, "-r", bare)
    assert world.json("publish", guard, "-r", bare)["changed"] is False
    assert_a_teammate_installs(world, "guard", "-r", bare)


def test_the_users_git_settings_leave_a_source_alone(world, guard):
    world.commit(guard)
    set_up_git_badly(world)
    assert_a_teammate_installs(world, f"file://{guard}#main")


@pytest.mark.system
def test_publishing_again_mends_an_archive_that_is_only_an_lfs_pointer(world, guard, bare):
    world.run("publish", guard, "-r", world.root / "clone")
    seed(world, bare, {"archives/guard/guard-1.0.0.zip": POINTER})
    assert "only a Git LFS pointer" in world.fails("show", "guard", "-r", bare)
    world.run("publish", guard, "-r", bare)
    assert_a_teammate_installs(world, "guard", "-r", bare)


def test_a_source_with_a_file_in_lfs_is_refused(world, guard):
    world.write(guard / "words.csv", POINTER)
    world.commit(guard)
    assert "keeps words.csv in Git LFS" in world.fails("show", f"file://{guard}#main")


@pytest.mark.system
def test_an_archive_that_would_go_into_a_submodule_is_refused(world, guard, bare):
    world.write(world.root / "clone/archives/README", "")
    world.commit(world.root / "clone/archives")
    seed(world, bare, {})
    assert "would not store archives/" in world.fails("publish", guard, "-r", bare)


def test_an_ssh_alias_and_a_first_publish_to_a_branch_and_folder_work(world, guard, bare):
    # It stands in for ssh, and runs git's command here.
    script = f'#!/bin/sh\n[ "$1" = work ] && cd "{world.root}" && exec sh -c "$2"\n'
    world.write(world.bin / "ssh", script, 0o755)
    world.env["GIT_SSH_VARIANT"] = "simple"
    world.run("registry", "add", "team", "work:hooks.git#main:hooks")
    world.run("publish", guard, "-r", "team")
    assert "hooks/index/guard.json" in world.git("ls-tree", "-r", "main", cwd=bare)
    assert_a_teammate_installs(world, "guard")
    assert world.json("list")[0]["source"]["location"] == "work:hooks.git#main:hooks"


def test_a_folder_with_a_colon_in_its_name_is_still_a_folder(world, guard):
    guard.rename(world.project / "old:guard")
    assert_a_teammate_installs(world, "old:guard")


@pytest.mark.system
def test_publishing_starts_a_missing_branch_but_refuses_a_tag(world, guard, bare):
    seed(world, bare, {"README": ""})
    assert "has no branch hooks" in world.fails("show", "guard", "-r", f"{bare}#hooks")
    assert "started the branch hooks" in world.run("publish", guard, "-r", f"{bare}#hooks")
    assert_a_teammate_installs(world, "guard", "-r", f"{bare}#hooks")
    world.git("tag", "v1", "main", cwd=bare)
    assert "v1 is not a branch" in world.fails("publish", guard, "-r", f"{bare}#v1")


@pytest.mark.system
def test_a_push_to_a_branch_that_clones_do_not_get_is_not_called_published(world, guard, bare):
    world.git("config", "lsrefs.unborn", "ignore", cwd=bare)
    world.git("config", "--global", "init.defaultBranch", "trunk")
    assert f"{bare}#trunk" in world.fails("publish", guard, "-r", f"file://{bare}")


@pytest.mark.system
def test_a_sha256_repository_is_a_registry_and_a_source(world, guard):
    bare = world.root / "new.git"
    world.git("init", "--bare", "--object-format=sha256", bare)
    world.run("publish", guard, "-r", f"file://{bare}")
    assert_a_teammate_installs(world, "guard", "-r", f"file://{bare}")
    world.git("init", "--object-format=sha256", cwd=guard)
    world.commit(guard)
    assert_a_teammate_installs(world, f"file://{guard}")
    assert len(world.json("list")[0]["source"]["commit"]) == 64


@pytest.mark.system
def test_the_users_default_hash_does_not_stop_a_first_publish(world, guard, bare):
    world.run("publish", guard, "-r", f"file://{bare}", env={"GIT_DEFAULT_HASH": "sha256"})
    assert_a_teammate_installs(world, "guard", "-r", bare)


@pytest.mark.system
def test_git_gives_up_on_a_server_that_drips(world, server):
    server.fault = lambda request: request.send(b"HTTP/1.1 200 OK\r\nX-Slow: ", b"x", pause=0.2)
    env = {"GIT_HTTP_LOW_SPEED_TIME": "1"}
    assert "too slow" in world.fails("show", "guard", "-r", f"{server.url}/hooks.git", env=env)


def test_a_bare_repository_is_a_git_registry_whatever_its_name(world):
    world.git("init", "--bare", world.root / "hooks")
    world.run("publish", release(world, "1.0.0"), "-r", "../hooks")
    assert "index/guard.json" in world.git("ls-tree", "-r", "HEAD", cwd=world.root / "hooks")
    world.run("install", "guard", "-r", "../hooks", "-p", "bob")
    assert world.json("outdated") == []


def test_a_git_repository_on_a_static_server_is_a_registry_and_a_source(world):
    bare = world.root / "site/hooks.git"
    world.git("init", "--bare", bare)
    world.run("publish", release(world, "1.0.0"), "-r", bare)
    folder = release(world, "2.0.0")
    world.commit(cwd=folder)
    world.git("push", bare, "main:source", cwd=folder)
    world.git("update-server-info", cwd=bare)
    with static_server(bare.parent) as server:
        world.run("install", "guard", "-r", f"{server.url}/hooks.git", "-p", "bob")
        assert world.shell("bob", "ls").reason == "from 1.0.0"
        world.install(f"{server.url}/hooks.git#source", "bob")
        assert world.shell("bob", "ls").reason == "from 2.0.0"


@pytest.mark.parametrize(
    "form",
    [
        "file://{}#v1:hooks/guard",
        "git+file://{}@v1#subdirectory=hooks/guard",
        "{}#ref=v1&path=hooks/guard",
    ],
)
def test_a_git_url_with_a_ref_and_a_subfolder_is_a_source(world, form):
    repository = world.root / "source"
    for version in ("1.0.0", "2.0.0"):
        shutil.copytree(release(world, version), repository / "hooks/guard", dirs_exist_ok=True)
        world.commit(repository)
        world.git("tag", f"v{version[0]}", cwd=repository)
    world.install(form.format(repository), "bob")
    assert world.shell("bob", "ls").reason == "from 1.0.0"
    assert str(world.root) not in (world.store / "hooks/guard/hubbound-receipt.json").read_text()
    assert "no ref v9" in world.fails("install", form.format(repository).replace("v1", "v9"))

    world.git("tag", "-f", "v1", cwd=repository)
    shutil.rmtree(world.home / ".cache")
    (world.store / "hooks/guard/hook.sh").unlink()
    world.run("sync")
    assert world.shell("bob", "ls").reason == "from 1.0.0"
    world.run("upgrade")
    assert world.shell("bob", "ls").reason == "from 2.0.0"


def published_by(world, bare, cwd):
    """Publish with no identity in the environment. Gives the commit's names, and the output."""
    world.env = {name: value for name, value in world.env.items() if not name.startswith("GIT_")}
    output = world.run("publish", release(world, "1.0.0"), "-r", f"file://{bare}", cwd=cwd)
    return world.git("log", "--all", "--format=%an %ae, %cn %ce", cwd=bare).strip(), output


@pytest.mark.parametrize(
    "condition",
    ["gitdir:**/my project/", "gitdir:**/hooks.git", "hasconfig:remote.*.url:file:///**"],
)
def test_the_commit_has_the_identity_that_an_include_sets(world, bare, condition):
    world.git("init")
    general = "[user]\nname = Ada\nemail = ada@home.test\n"
    world.write(world.home / ".gitconfig", f'{general}[includeIf "{condition}"]\npath = work\n')
    world.write(world.home / "work", "[user]\nemail = ada@work.test\n")
    assert published_by(world, bare, world.project)[0] == "Ada ada@work.test, Ada ada@work.test"


def test_a_commit_in_hubbounds_name_is_announced(world, bare):
    world.write(world.home / ".gitconfig", "[user]\nuseConfigOnly = true\n")
    names, output = published_by(world, bare, world.home)
    assert names.startswith("HubBound ") and "the commit is by HubBound" in output
