"""What arrives is what was published, and a token goes only where it should."""

import json
import os
import pty
import shutil

import pytest

from tests.registry.releases import release
from tests.registry.servers import static_server
from tests.teams import new_key

TOKEN = {"HUBBOUND_TOKEN_MY_TEAM": "s3cr3t-t0ken"}


@pytest.fixture
def served(world, server):
    world.run("publish", release(world, "1.0.0"), "-r", server.folder)
    world.run("registry", "add", "my-team", server.url)
    return server


@pytest.mark.parametrize(
    ("ending", "answer", "message"),
    [
        (".zip", {"status": 200, "body": b"swapped"}, "does not match the SHA-256"),
        (".zip", {"status": 200, "body": b"PK", "length": 500}, "cut short"),
        (".zip", {"status": 404}, "HTTP 404"),
        (".json", {"status": 404}, "HTTP 404"),
        (".json", {"status": 401}, "HUBBOUND_TOKEN_MY_TEAM"),
        (".json", {"status": 500}, "HTTP 500"),
        (".json", {"status": 200, "body": b"<!doctype html>"}, "HTML page"),
        (".json", {"status": 200, "body": b'{"format": 2}'}, "upgrade HubBound"),
        (".json", {"status": 200, "length": 1 << 30}, "over the limit"),
        (".json", {"status": 302, "Location": "/index/guard.json"}, "too many times"),
        (".json", {"status": 302, "Location": "file:///etc/passwd"}, "redirects to file"),
    ],
    ids=range(11),
)
def test_each_fault_of_a_server_is_a_clear_error(world, served, ending, answer, message):
    served.fault = lambda request: request.path.endswith(ending) and request.answer(**answer)
    output = world.fails("install", "guard", "-r", "my-team", "-p", "bob", env=TOKEN)
    assert message in output and "s3cr3t" not in output


def test_an_archive_of_another_name_or_version_is_refused(world, served):
    digest = world.json("publish", release(world, "0.9.0"), "-r", served.folder)["digest"]
    archives, index = served.folder / "archives/guard", served.folder / "index/guard.json"
    shutil.copy(archives / "guard-0.9.0.zip", archives / "guard-1.0.0.zip")
    document = json.loads(index.read_text())
    document["releases"][1]["sha256"] = digest
    index.write_text(json.dumps(document))
    assert "is really guard 0.9.0" in world.fails("install", "guard", "-p", "bob")


def test_a_token_never_follows_a_redirect_and_is_never_stored(world, served):
    with static_server(served.folder) as mirror:
        served.fault = lambda request: request.answer(302, Location=mirror.url + request.path)
        world.install("guard", "bob", env=TOKEN)
    assert {token for _, token in served.seen} == {"Bearer s3cr3t-t0ken"}
    assert [token for _, token in mirror.seen] == [None, None]
    files = [
        path for top in (world.home, world.project) for path in top.rglob("*") if path.is_file()
    ]
    assert not any(b"s3cr3t" in path.read_bytes() for path in files)


def test_a_receipt_cannot_lure_a_token_to_another_server(world, served):
    world.install("guard", "bob")
    receipt = world.store / "hooks/guard/hubbound-receipt.json"
    with static_server(served.folder) as lure:
        receipt.write_text(receipt.read_text().replace(served.url, lure.url))
        world.run("outdated", env=TOKEN)
    assert [token for _, token in lure.seen] == [None]


def test_the_cache_serves_a_repeat_offline(world, served):
    url = f"{served.url}/archives/guard/guard-1.0.0.zip"
    world.install("guard", "bob")
    world.run("show", url)
    world.run("uninstall", "guard")
    served.stop()
    assert "last known index" in world.run("install", "guard", "-p", "bob")
    assert "cached copy" in world.run("install", url)
    assert "--registry builtin" in world.fails("install", "git-context", "-p", "bob")
    world.run("install", "git-context", "-p", "bob", "-r", "builtin")
    for archive in (world.home / ".cache").rglob("*.zip"):
        archive.write_bytes(b"rotten")
    assert "cannot reach" in world.fails("install", "guard", "-r", "my-team")


def test_the_url_of_a_zip_is_a_source_and_its_credentials_are_not_kept(world, served):
    url = f"{served.url}/archives/guard/guard-1.0.0.zip"
    assert "SHA-256" in world.fails("install", f"{url}#sha256={'0' * 64}", "-p", "bob")
    world.install(url.replace("://", "://me:s3cr3t@") + "?token=s3cr3t", "bob")
    assert served.seen[-1][1].startswith("Basic ")
    assert world.json("list")[0]["source"]["location"] == url


@pytest.mark.parametrize(("answer", "status"), [("n", 1), ("y", 0)])
def test_on_a_terminal_a_remote_install_shows_what_will_run_and_asks(world, served, answer, status):
    ours, theirs = pty.openpty()
    process = world.start(
        "install", "guard", "-p", "bob", stdin=theirs, stderr=theirs, env={"TERM": "xterm"}
    )
    os.close(theirs)
    shown = b""
    while b"[y/N]" not in shown:
        shown += os.read(ours, 4096)
    os.write(ours, f"{answer}\n".encode())
    process.communicate()
    os.close(ours)
    assert b"runs hook.sh on pre_action" in shown
    assert b"not signed" in shown
    assert b"guard-1.0.0.zip" in shown
    assert process.returncode == status and world.store.exists() == (answer == "y")


def test_a_teammate_without_signers_still_keeps_to_the_receipts_signer(world, served):
    world.run(
        "publish", release(world, "1.1.0"), "-r", served.folder, "--sign", new_key(world, "key")
    )
    world.install("guard", "bob")
    world.run("registry", "remove", "my-team")
    world.run("publish", release(world, "1.2.0"), "-r", served.folder)
    assert "who signed 1.1.0" in world.fails("upgrade")
    world.install(world.artifact("other"), "bob")
    world.artifact("other", version="1.1.0")
    said = world.run("upgrade", status=1)
    assert "guard was not upgraded" in said and "other 1.1.0 (was 1.0.0)" in said
    assert "the signer changes" in world.run("upgrade", "--force")


def test_publishing_does_not_overwrite_a_strangers_file(world):
    theirs = world.write(world.root / "site/names.json", '["mine"]')
    assert "names.json" in world.fails("publish", release(world, "1.0.0"), "-r", theirs.parent)
    assert theirs.read_text() == '["mine"]'
