"""Write tests/released/VERSION/ for the HubBound that this Python imports.

It holds `surface.json`, and `stored.tar.gz` with a home, two projects, a registry, archives, an
export and a staged system tree.
"""

import io
import json
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

from hubbound import __version__
from hubbound.machine import Machine
from scripts import REPO
from scripts.release import surface, team

TARGET = REPO / "tests/released" / __version__
#: Stands for the folder in which the files were made.
ROOT = "/scratch-root"
ORIGINAL_CONFIG = '{\r\n\t"theme": "dark"\r\n}'
CLAUDE_CONFIG = {"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "true"}, {}]}]}}
#: These commands make what is stored. `new` is a later version of the scaffolded guard.
STORING = [
    "init ../guard",
    "pack ../guard --output ..",
    "registry add team ../registry --signer ../key.pub",
    "publish ../guard --registry team --sign ../key",
    "publish ../guard",
    "install guard<1 --registry team --provider all",
    "install block-dangerous-commands protect-paths audit-log git-context --provider all",
    "install format-on-edit tests-before-stop --provider claude",
    "install ../guard --scope local --provider claude --provider xbot",
    "install ../guard-0.1.0.zip --scope user --provider all",
    "disable git-context",
    "publish ../new --registry team --sign ../key",
]
#: These run on what is stored, and the keys of their JSON output are kept.
ASKING = [
    "list",
    "show guard --registry team",
    "providers bob",
    "doctor",
    "log",
    "outdated",
    "search guard",
    "registry list",
    "validate ../guard",
    "pack ../guard --output ..",
    "publish ../guard",
    "test ../guard --provider bob",
    "import ../settings.json --output ../imported",
    "init ../another",
    "completion bash",
    "sync --check",
    "upgrade guard --scope project",
    "install ../guard --provider bob --force --dry-run",
    "yank guard 0.1.0 --registry team",
    "enable git-context",
    "disable git-context",
    "uninstall guard",
    "uninstall absent",
    "registry add other ../other",
    "registry remove other",
]


def hubbound(machine: Machine, line: str) -> object:
    """Run a command, and return its JSON output."""
    argv = [sys.executable, "-m", "hubbound", *line.split(), "--json"]
    done = subprocess.run(argv, cwd=machine.cwd, env=machine.env, stdout=subprocess.PIPE)
    return json.loads(done.stdout)


def store_things(machine: Machine) -> None:
    """Use HubBound as a user would."""
    root = machine.cwd.parent
    (machine.cwd / ".bob").mkdir(parents=True)
    (machine.cwd / ".git").mkdir()
    machine.home.mkdir()
    (machine.cwd / ".bob/settings.json").write_bytes(ORIGINAL_CONFIG.encode())
    (root / "settings.json").write_text(json.dumps(CLAUDE_CONFIG))
    keygen = ["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-C", "", "-f", str(root / "key")]
    subprocess.run(keygen, check=True)
    hubbound(machine, "init ../new/guard")
    for path in root.glob("new/guard/*"):
        (root / "new" / path.name).write_text(path.read_text().replace("0.1.0", "0.2.0"))
        path.unlink()
    store_by(machine, STORING)
    team.write_sources(root / "team")
    store_by(Machine.scratch(machine.home, root / "team"), team.STORING)
    (root / "key").unlink()


def store_by(machine: Machine, lines: list[str]) -> None:
    """Run some commands in a project, and fire one event for the log."""
    for line in lines:
        result = hubbound(machine, line)
        assert not isinstance(result, dict) or result.get("ok", True), result
    call = {"tool_name": "execute_command", "tool_input": {"command": "echo forbidden"}}
    fire = ["sh", ".hubbound/run", "bob", "pre_action"]
    subprocess.run(fire, input=json.dumps(call).encode(), cwd=machine.cwd, env=machine.env)


def archive(root: Path) -> None:
    """Keep the files without the machine's path, and without what is only a cache."""
    with tarfile.open(TARGET / "stored.tar.gz", "w:gz") as tar:
        for path in sorted(root.rglob("*")):
            name = str(path.relative_to(root)).replace(str(root), ROOT)
            is_cache = {"bytecode", "__pycache__", "pythons"} & set(path.parts)
            if path.is_dir() or is_cache:
                continue
            data = path.read_bytes().replace(bytes(root), ROOT.encode())
            entry = tarfile.TarInfo(name)
            entry.size = len(data)
            entry.mode = path.stat().st_mode & 0o777
            tar.addfile(entry, io.BytesIO(data))


def main(root: Path) -> None:
    """Pin the release."""
    machine = Machine.scratch(root / "home", root / "project")
    TARGET.mkdir(parents=True, exist_ok=True)
    store_things(machine)
    archive(root)
    described = {
        "functions": surface.functions(),
        "commands": surface.commands(),
        "json": {line: sorted(set(surface.json_keys(hubbound(machine, line)))) for line in ASKING},
    }
    (TARGET / "surface.json").write_text(json.dumps(described, indent=1) + "\n")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(prefix="hubbound-release-") as folder:
        main(Path(folder).resolve())
