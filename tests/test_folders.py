"""HubBound's own folders stay where users have them, whichever platformdirs is installed."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from platformdirs.macos import MacOS
from platformdirs.unix import Unix

from hubbound.machine import Machine

VARIABLES = ("XDG_DATA_HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME", "XDG_STATE_HOME")
USUAL = {
    Unix: (".local/share", ".config", ".cache"),
    MacOS: ("Library/Application Support", "Library/Application Support", "Library/Caches"),
}


def machine_with(monkeypatch, platform, home, value):
    monkeypatch.setattr("hubbound.machine.PlatformDirs", platform)
    monkeypatch.setenv("HOME", str(home))
    for name in VARIABLES:
        monkeypatch.delenv(name, raising=False)
        if value is not None:
            monkeypatch.setenv(name, value)
    return Machine.current()


@pytest.mark.parametrize("platform", USUAL)
@pytest.mark.parametrize("value", [None, "", " ", "relative", "~/other", " /after-a-space"])
def test_a_variable_without_a_full_path_moves_no_folder(monkeypatch, tmp_path, platform, value):
    machine = machine_with(monkeypatch, platform, tmp_path, value)
    usual = [tmp_path / folder / "hubbound" for folder in USUAL[platform]]
    assert [machine.data, machine.config, machine.cache] == usual
    assert machine.states == [tmp_path / ".local/state/hubbound"]


@pytest.mark.parametrize("platform", USUAL)
@pytest.mark.parametrize("name", ["moved", "ends in a space "])
def test_a_full_path_moves_each_folder(monkeypatch, tmp_path, platform, name):
    machine = machine_with(monkeypatch, platform, tmp_path, f"{tmp_path}/{name}")
    folders = {machine.data, machine.config, machine.cache, machine.state}
    assert folders == {tmp_path / name / "hubbound"}


def test_scratch_machines_in_threads_each_keep_to_their_home(monkeypatch, tmp_path):
    def stays_inside(home: Path) -> bool:
        machine = Machine.scratch(home, home / "project")
        folders = (machine.data, machine.config, machine.cache, machine.state)
        return all(folder.is_relative_to(home) for folder in folders)

    for name in VARIABLES:
        monkeypatch.setenv(name, str(tmp_path / "elsewhere"))
    with ThreadPoolExecutor() as pool:
        assert all(pool.map(stays_inside, [tmp_path / f"home{n}" for n in range(50)]))
