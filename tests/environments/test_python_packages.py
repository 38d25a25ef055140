"""A Python hook's packages."""

import json
import shutil
import tarfile
from datetime import date

import pytest

from tests.registry.servers import static_server
from tests.teams import python_guard, receipt_of, teammate

BLOCKED = "no forbidden, says verdicts 1.0"


def builds(world):
    return list((world.home / ".cache/hubbound/environments").glob("*"))


def test_the_packages_come_from_the_users_index_and_not_the_projects(world, index, builder):
    index.add("verdicts", "1.0", files={"run.pth": "import os; os.mkdir(os.environ['RAN'])\n"})
    nowhere = (world.root / "nowhere").as_uri()
    world.write("uv.toml", f'index-url = "{nowhere}"\n')
    world.write("pip.conf", f"[global]\nindex-url = {nowhere}\n")
    world.write("pip.py", "raise SystemExit('the project ran')")
    world.write("verdicts.py", "VERSION = 'of the project'")
    env = {"XDG_CACHE_HOME": str(world.project / "cache"), "RAN": str(world.root / "ran")}
    assert world.install(python_guard(world), "bob", env=env)["bob"]["status"] == "installed"
    world.run("doctor", env=env)
    assert not (world.root / "ran").exists()
    reply = world.shell("bob", "forbidden", env={"PYTHONPATH": str(world.project)})
    assert reply.reason.endswith(BLOCKED)
    assert receipt_of(world, "policy")["environments"][0]["packages"] == {"verdicts": "1.0"}


def test_a_teammate_and_test_get_the_recorded_versions(world, index, builder):
    index.add("verdicts", "1.0")
    folder = python_guard(world)
    world.install(folder, "bob")
    world.commit()
    index.add("verdicts", "2.0")
    mate = teammate(world)
    index.serve(mate)
    unbuilt = mate.shell("bob", "forbidden")
    assert "run 'hubbound sync'" in unbuilt.reason
    assert "lacks its packages" in mate.run("doctor", status=1)
    mate.run("sync", "--dry-run")
    assert not builds(mate)
    mate.run("sync")
    (mate.store / "hooks/policy/hubbound-receipt.json").write_text("broken")
    assert mate.shell("bob", "forbidden").reason == BLOCKED
    assert BLOCKED in world.run("test", folder, "-p", "bob", "--command", "forbidden")

    world.install(folder, "devin")
    assert len(builds(world)) == 1
    world.run("install", folder, "--force")
    assert world.shell("devin", "forbidden").reason.endswith("verdicts 2.0")


def test_a_cleaned_cache_is_noticed_and_built_again(world, index, builder):
    index.add("verdicts", "1.0")
    world.install(python_guard(world, on_error="block"), "bob", scope="user")
    shutil.rmtree(world.home / ".cache")
    assert "'hubbound sync --scope user'" in world.shell("bob", "ls", scope="user").reason
    assert not builds(world)
    world.run("sync", "--scope", "user")
    assert world.shell("bob", "ls", scope="user").passes

    next(builds(world)[0].rglob("verdicts.py")).unlink()
    assert "they have lost lib/" in world.run("doctor", status=1)
    world.run("sync", "--scope", "user")
    assert len(builds(world)) == 1
    assert world.shell("bob", "ls", scope="user").passes

    next(builds(world)[0].rglob("verdicts.py")).write_text("")
    assert "its packages have a damaged lib/" in world.run("sync", "--scope", "user")
    assert world.shell("bob", "forbidden", scope="user").reason == BLOCKED


@pytest.mark.system
def test_the_list_of_files_that_0_2_0_wrote_is_still_read(world, index, builder):
    index.add("verdicts", "1.0")
    world.install(python_guard(world), "bob")
    (build,) = builds(world)
    (module,) = build.rglob("verdicts.py")
    (build / "inventory").write_text(f"format=1\0bin/python\0{module.relative_to(build)}")
    world.run("doctor")
    module.unlink()
    assert "they have lost lib/" in world.run("doctor", status=1)


@pytest.mark.system
def test_a_failed_build_does_not_hold_back_the_upgrade_of_others(world, index, builder):
    index.add("verdicts", "1.0")
    world.run("install", python_guard(world), world.artifact("other"), "-p", "bob")
    python_guard(world, ["verdicts>=2"], version="1.1.0")
    world.artifact("other", version="1.1.0")
    assert "Nothing was changed" in world.fails("upgrade", "policy", "other")
    assert "policy was not upgraded" in world.run("upgrade", status=1)
    versions = [receipt_of(world, name)["version"] for name in ("policy", "other")]
    assert versions == ["1.0.0", "1.1.0"]


def test_a_failed_build_changes_nothing_and_no_source_package_is_run(world, index, builder):
    index.add("verdicts", "1.0")
    world.install(python_guard(world), "bob")
    setup = world.write("../setup.py", f"open({str(world.root / 'ran')!r}, 'w')")
    with tarfile.open(index.place("verdicts", "verdicts-2.0.tar.gz"), "w:gz") as source:
        source.add(setup, "verdicts-2.0/setup.py")
    python_guard(world, ["verdicts>=2"], version="1.1.0")
    output = world.fails("upgrade")
    assert f"could not be installed: {builder} says" in output and "Nothing was changed" in output
    assert not (world.root / "ran").exists() and len(builds(world)) == 1
    assert world.shell("bob", "forbidden").reason == BLOCKED


@pytest.mark.system
@pytest.mark.parametrize(
    "setting",
    ["no-deps = true\ntarget = OUT", "prefix = OUT\nroot = OUT\nuser = true\ndry-run = 1"],
)
def test_pips_settings_neither_leave_out_a_package_nor_move_it(world, index, setting):
    index.add("verdicts", "1.0", ["words[rude]"], {"verdicts.py": "from rude import VERSION"})
    index.add(
        "words", "1.0", ["rude; extra == 'rude'", "absent; extra == 'other'"], extras=["rude"]
    )
    index.add("rude", "1.0")
    with (world.home / ".config/pip/pip.conf").open("a") as settings:
        settings.write(setting.replace("OUT", str(world.root / "out")))
    world.install(python_guard(world), "bob")
    assert world.shell("bob", "forbidden").reason == BLOCKED
    assert not (world.root / "out").exists()


@pytest.mark.parametrize("builder", ["uv"], indirect=True)
def test_a_build_that_lacks_a_package_is_not_used(world, index, builder):
    index.add("verdicts", "1.0", ["words>=2"], {"verdicts.py": "from words import *"})
    index.add("words", "1.0")
    index.add("words", "2.0")
    settings = world.home / ".config/uv/uv.toml"
    plain = settings.read_text()
    settings.write_text(f'{plain}override-dependencies = ["words==1.0"]\n')
    folder = python_guard(world)
    assert "uv did not install words>=2" in world.fails("install", folder, "-p", "bob")
    assert not builds(world) and not world.store.exists()
    settings.write_text(f"{plain}[pip]\nno-deps = true\n")
    world.install(folder, "bob")
    assert world.shell("bob", "forbidden").reason.endswith("verdicts 2.0")


@pytest.mark.system
@pytest.mark.parametrize("limit", ['"2024-06-01"', "2024-06-01T12:00:00Z", '"2 weeks"'])
def test_no_package_is_newer_than_the_header_allows(world, index, builder, limit):
    times = {"1.0": "2024-06-01T09:00:00Z", "2.0": f"{date.today()}T00:00:00Z"}
    with static_server(index.folder) as server:
        files = []
        for version, time in times.items():
            name = index.add("verdicts", version).name
            files.append({"filename": name, "url": name, "hashes": {}, "upload-time": time})
        page = json.dumps({"meta": {"api-version": "1.1"}, "name": "verdicts", "files": files})
        kind = {"Content-Type": "application/vnd.pypi.simple.v1+json"}
        server.fault = lambda it: it.path.endswith("/") and it.answer(200, page.encode(), **kind)
        index.serve(world, server.url)
        world.install(python_guard(world, header=f"# [tool.uv]\n# exclude-newer = {limit}"), "bob")
    assert world.shell("bob", "forbidden").reason == BLOCKED
    world.run("sync", "--check")


def test_a_python_that_is_not_there_is_named(world):
    folder = python_guard(world, header='# requires-python = ">=4"')
    assert "no Python that fits >=4 was found" in world.fails("install", folder, "-p", "bob")


@pytest.mark.parametrize(
    "dependency",
    [
        "verdicts @ https://example.com/verdicts.whl",
        "git+https://example.com/verdicts.git",
        "./verdicts",
        "verdicts.tar.gz",
        "verdicts-1.0-py3-none-any.whl",
        "--index-url=https://example.com",
        "-e .",
        "verdicts\n--no-binary :all:",
    ],
)
def test_only_names_and_versions_are_accepted(world, dependency):
    folder = python_guard(world, [dependency])
    for command in (["validate"], ["install", "-p", "bob"]):
        assert "is not a name with versions" in world.fails(*command, folder)


@pytest.mark.parametrize(
    ("header", "said"),
    [
        ('# [tool.uv.sources]\n# verdicts = { path = "." }', "tool.uv.sources"),
        ('# [tool.uv]\n# exclude-newer = "soon"', "exclude-newer in its header is not a date"),
        ("# dependancies = []", "unknown key dependancies"),
        ("# [", "not valid TOML"),
        ("#no space", "not closed"),
    ],
)
def test_a_header_that_cannot_be_honoured_is_refused(world, header, said):
    assert said in world.fails("validate", python_guard(world, header=header))


def test_a_receipt_cannot_smuggle_in_another_requirement(world, index, builder):
    index.add("verdicts", "1.0")
    world.install(python_guard(world), "bob")
    receipt = receipt_of(world, "policy")
    receipt["environments"][0]["requirements"] = ["./evil"]
    world.write(".hubbound/hooks/policy/hubbound-receipt.json", json.dumps(receipt))
    assert "receipt was edited" in world.run("sync", "--check", status=1)
    assert "not a name with versions" in world.fails("sync")


def test_validate_takes_declared_packages_for_present(world):
    folder = python_guard(world, ["verdicts", "PyYAML>=6", "beautifulsoup4"])
    with (folder / "hook.py").open("a") as script:
        script.write("import yaml, bs4\nimport requests\n")
    (warning,) = world.json("validate", folder)["warnings"]
    assert warning["message"].startswith("requests is neither")
    assert "PyYAML>=6" in world.run("show", folder)


def test_a_script_that_runs_uv_is_left_to_it(world):
    script = '#!/usr/bin/env -S uv run --script\n# /// script\n# dependencies = ["./x"]\n# ///\n'
    status = world.install(world.artifact("own", script), "bob")["bob"]
    assert "needs uv" in status["reason"]
    assert "environments" not in receipt_of(world, "own")
