"""The receipt holds a hook's packages to their bytes."""

import hashlib
import json
import tarfile

import pytest

from tests.sizes import only_in_system
from tests.teams import python_guard, receipt_of, receipt_path, teammate

WHEEL = "verdicts-1.0-py3-none-any.whl"
SWAPPED = {"verdicts.py": "VERSION = 'swapped'\n"}


def recorded(world):
    return receipt_of(world, "policy")["environments"][0]


def digests(*files):
    return {file.name: hashlib.sha256(file.read_bytes()).hexdigest() for file in files}


def installed_and_cloned(world, index):
    world.install(python_guard(world, on_error="block"), "bob")
    world.commit()
    mate = teammate(world)
    index.serve(mate)
    return mate


def test_other_bytes_under_a_recorded_name_are_refused(world, index, builder):
    first = digests(index.add("verdicts", "1.0"))
    mate = installed_and_cloned(world, index)
    assert recorded(world)["wheels"] == first
    second = digests(index.add("verdicts", "1.0", files=SWAPPED))
    assert f"other bytes for {WHEEL}" in mate.fails("sync")
    assert "hubbound sync" in mate.shell("bob", "forbidden").reason

    world.env["UV_NO_CACHE"] = "1"
    folder = python_guard(world, ["verdicts>=0.5"], version="1.1.0")
    assert f"other bytes for {WHEEL}" in world.fails("upgrade")
    world.run("install", folder, "--force")
    assert recorded(world)["wheels"] == second


@pytest.mark.system
def test_a_build_of_other_bytes_for_another_project_is_not_shared(world, index, builder):
    index.add("verdicts", "1.0")
    mate = installed_and_cloned(world, index)
    index.add("verdicts", "1.0", files=SWAPPED)
    mate.install(python_guard(mate), "devin", scope="user")
    assert "hubbound sync" in mate.shell("bob", "forbidden").reason
    assert "other bytes" in mate.fails("sync")


@pytest.mark.system
def test_a_build_number_does_not_get_other_bytes_in(world, index, builder):
    index.add("verdicts", "1.0")
    mate = installed_and_cloned(world, index)
    index.add("verdicts", "1.0", files=SWAPPED, tag="1-py3-none-any")
    assert f"other bytes for {WHEEL}" in mate.fails("sync")


@pytest.mark.system
def test_no_wheel_can_have_a_source_package_run(world, index, builder):
    index.add("verdicts", "1.0")
    mate = installed_and_cloned(world, index)
    backend = world.write("../backend.py", f"open({str(world.root / 'ran')!r}, 'w')")
    settings = '[build-system]\nrequires = []\nbuild-backend = "backend"\nbackend-path = ["."]\n'
    with tarfile.open(world.root / "more-1.0.tar.gz", "w:gz") as source:
        source.add(backend, "more-1.0/backend.py")
        source.add(world.write("../pyproject.toml", settings), "more-1.0/pyproject.toml")
    index.add("verdicts", "1.0", [f"more @ {world.root.as_uri()}/more-1.0.tar.gz"])
    assert "could not be installed" in mate.fails("sync")
    unrecorded = mate.fails("install", python_guard(mate), "-p", "bob", "--scope", "user")
    assert "a package depends on another by a URL" in unrecorded
    assert not (world.root / "ran").exists()


@pytest.mark.system
def test_a_wheel_for_a_platform_that_was_not_recorded_is_taken_and_named(world, index, builder):
    index.add("verdicts", "1.0")
    mate = installed_and_cloned(world, index)
    index.add("verdicts", "1.0", tag="py311-none-any")
    assert "no hash to check verdicts-1.0-py311-none-any.whl" in mate.run("sync")
    assert mate.shell("bob", "ls").passes and not mate.git("status", "--porcelain")


@pytest.mark.parametrize("builder", ["uv"], indirect=True)
@pytest.mark.parametrize("told", ["uv", *only_in_system("pip alone")])
def test_uv_records_the_wheels_of_every_platform_and_python(world, index, builder, told):
    if told == "pip alone":
        (world.home / ".config/uv/uv.toml").unlink()
    needs = ["colours; sys_platform == 'win32'"]
    tags = ["py3-none-any", "cp312-cp312-win_amd64", "cp39-cp39-macosx_11_0_arm64"]
    files = [index.add("verdicts", "1.0", needs, tag=tag, python=">=3.9") for tag in tags]
    files.append(index.add("colours", "3.0"))
    world.install(python_guard(world), "bob")
    assert recorded(world)["wheels"] == digests(*files)
    assert recorded(world)["packages"] == {"verdicts": "1.0"}
    assert f'\n      "{WHEEL}": "' in receipt_path(world, "policy").read_text()


@pytest.mark.system
def test_a_receipt_without_hashes_works_and_the_next_install_records_them(world, index, builder):
    first = digests(index.add("verdicts", "1.0"))
    folder = python_guard(world)
    world.install(folder, "bob")
    receipt = receipt_of(world, "policy")
    del receipt["environments"][0]["wheels"]
    receipt_path(world, "policy").write_text(json.dumps(receipt))
    index.add("verdicts", "2.0")
    world.run("sync")
    assert world.shell("bob", "forbidden").reason.endswith("verdicts 1.0")
    assert "has no hashes of its packages" in world.run("doctor")
    world.install(folder, "bob")
    assert recorded(world)["wheels"] == first
