"""What keeps a config's entries from running on this machine, which has Windows."""

from collections.abc import Iterator

from hubbound.files.programs import find
from hubbound.provider.config_file import ConfigFile
from hubbound.provider.finding import Finding
from hubbound.store.store import Store


def windows_findings(store: Store, file: ConfigFile) -> Iterator[Finding]:
    """An entry that cannot run is a fault. One that nobody has tried is worth a note."""
    adapter = file.adapter
    name = adapter.name
    if adapter.windows is None or file.launcher.route is None:
        message = f"HubBound has no entry that {adapter.title} is known to run on Windows"
        yield Finding(name, "fault", message, "run the agent and HubBound inside WSL")
        return
    shells = adapter.windows.shells
    if shells == ["sh"] and not find("sh", store.machine.env):
        message = f"{adapter.title} needs Git Bash to run its entry"
        yield Finding(name, "fault", message, "install Git for Windows")
    elif shells != ["sh"] and not file.launcher.serves_windows:
        message = f"{store.read_settings().place('windows')}, asks for POSIX commands"
        yield Finding(name, "fault", message, "run `hubbound sync --windows`")
    elif shells[0] == "cmd" and store.base.drive.startswith("\\\\"):
        message = f"{adapter.title} runs hooks in cmd, which cannot start in a network share"
        yield Finding(name, "fault", message, "map the share to a drive letter, and open that")
    elif "%" in str(store.path):
        message = f"cmd may take the % in {store.base} for a variable, and then no hook runs"
        yield Finding(name, "fault", message, "rename that folder")
    elif adapter.windows.evidence == "untried":
        message = f"nobody has tried HubBound with {adapter.title} on Windows"
        yield Finding(name, "note", message, "see that `hubbound log` shows hooks")
