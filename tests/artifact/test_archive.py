import hashlib
import json
import os
import stat
import zipfile

import pytest

from tests.processes import memory_cap
from tests.world import GUARD, LIBRARY


def zipped(world, extra=(), listed=(), prefix="", compression=zipfile.ZIP_DEFLATED):
    content = {"trigger": "pre_action", "hook_category": "command", "entrypoint": "hook.sh"}
    manifest = {
        "name": "guard",
        "version": "1.0.0",
        "content": content,
        "files": ["hook.sh", "lib.sh", *listed],
    }
    path = world.root / "made.zip"
    with zipfile.ZipFile(path, "w", compression) as archive:
        for name, data in {
            "hubbound.json": json.dumps(manifest),
            "hook.sh": GUARD,
            "lib.sh": LIBRARY,
        }.items():
            archive.writestr(prefix + name, data)
        for name, data in extra:
            archive.writestr(name, data)
    return path


def test_the_same_content_packs_to_the_same_bytes_in_every_release(world):
    folder = world.artifact()
    world.write(folder / "unlisted.txt", "not shipped")
    first = world.json("pack", folder, "--output", "out")
    os.utime(folder / "hook.sh", (1, 1))
    (folder / "lib.sh").chmod(0o700)
    assert world.json("pack", folder)["digest"] == first["digest"]
    archive = world.project / "out/guard-1.0.0.zip"
    assert zipfile.ZipFile(archive).namelist() == ["hubbound.json", "hook.sh", "lib.sh"]
    # Receipts and registries hold this digest, so the archive's format must not drift.
    assert (
        hashlib.sha256(archive.read_bytes()).hexdigest()
        == first["digest"]
        == "34bf3f0caff26eeab58fa13667104286cbbb651f5592c609e48666a9e73e4aaa"
    )


def test_a_zipped_folder_installs_like_the_packed_one(world):
    made = zipped(
        world, [("__MACOSX/guard/._hook.sh", "x"), ("guard/.DS_Store", "x")], prefix="guard/"
    )
    assert world.json("show", made)["digest"] == world.json("pack", world.artifact())["digest"]
    world.install(made, "bob")
    assert world.shell("bob", "forbidden").reason


@pytest.mark.parametrize(
    "name",
    [
        "../evil",
        "a/../../evil",
        "/tmp/evil",
        "..\\evil",
        "C:/evil",
        "LIB.sh",
        "lib.sh/x",
        ".git/config",
        "hubbound-receipt.json",
        "a\x1b[2J",
    ],
)
def test_a_name_cannot_leave_the_store_or_collide(world, name):
    output = world.fails("install", zipped(world, [(name, "x")], [name]), "-p", "bob")
    assert "1 problem" in output and "\x1b" not in output
    assert not list(world.root.rglob("evil"))


def test_a_link_and_a_repeated_name_are_refused(world):
    link = zipfile.ZipInfo("link")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    assert "is a link" in world.fails(
        "install", zipped(world, [(link, "/etc/passwd")], ["link"]), "-p", "bob"
    )
    with pytest.warns(UserWarning):
        twice = zipped(world, [("lib.sh", "other")])
    assert "twice" in world.fails("install", twice, "-p", "bob")


def test_a_damaged_zip_is_refused(world):
    path = zipped(world, compression=zipfile.ZIP_STORED)
    whole = path.read_bytes()
    for damaged in (whole[:200], whole.replace(b"refuse()", b"REFUSE()"), b""):
        path.write_bytes(damaged)
        assert "not a readable zip" in world.fails("install", path, "-p", "bob")


@pytest.mark.system
def test_what_is_past_a_limit_is_refused_under_a_memory_cap(world):
    capped = memory_cap(300)
    bomb = zipped(world, listed=["big"])
    with (
        zipfile.ZipFile(bomb, "a", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("big", "w") as big,
    ):
        for _ in range(400):
            big.write(bytes(1 << 20))
    assert "limit of 100 MB" in world.fails("install", bomb, "-p", "bob", preexec_fn=capped)
    many = zipped(world, [(f"f{n}", "") for n in range(10_001)])
    assert "10,000 files" in world.fails("install", many, "-p", "bob", preexec_fn=capped)

    world.install(world.artifact(on_error="block"), "bob")
    huge = b'{"tool_name": "' + b"x" * (65 << 20) + b'"}'
    assert "larger than 64 MB" in world.fire("bob", huge, preexec_fn=capped).reason
    os.truncate(world.write(world.config("claude"), "{}"), 21 << 20)
    assert "limit of 20 MB" in world.fails(
        "install", world.artifact(), "-p", "claude", preexec_fn=capped
    )


def test_a_zip_with_text_in_front_installs_under_any_name(world):
    world.run("pack", world.artifact(), "--output", world.root / "packed")
    (packed,) = (world.root / "packed").glob("*.zip")
    path = world.write(world.root / "guard.run", b"#!/bin/sh\n" + packed.read_bytes())
    world.install(path, "bob")
    assert world.shell("bob", "forbidden").reason
