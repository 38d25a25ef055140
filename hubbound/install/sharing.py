"""Will teammates get what they should, and only that?"""

import os
from collections.abc import Iterable
from pathlib import Path

from hubbound.errors import HubBoundError
from hubbound.files import programs
from hubbound.install.plan import Plan
from hubbound.install.receipt import Receipt
from hubbound.install.routes import ROUTES
from hubbound.install.support import LAUNCHER
from hubbound.provider.site import Finding


def sharing_findings(plan: Plan, receipts: Iterable[Receipt]) -> list[Finding]:
    """Project files that git ignores, and local files that it does not."""
    store = plan.state.store
    configs = [site.path for site, _ in plan.configs.registered]
    if store.project is None or store.git_top is None or not configs:
        return []
    if store.scope == "local":
        ignored = _ignored(store.project, configs, store.machine.env)
        shown = [store.machine.show(p) for p in configs if ignored is not None and p not in ignored]
        message = f"git does not ignore {', '.join(shown)}, which is for this checkout only"
        return [Finding("", "note", message, "add it to .gitignore")] if shown else []
    files = [f"hooks/{receipt.name}/{path}" for receipt in receipts for path in receipt.files]
    inside = [store.path / path for path in (LAUNCHER, ROUTES, "runtime/main.py", *files)]
    ignored = _ignored(store.project, [store.path, *configs, *inside], store.machine.env) or []
    shown = [store.machine.show(p) for p in ignored if p not in inside or store.path not in ignored]
    message = f"git ignores {', '.join(shown[:5])}, so a clone will not run these hooks"
    return (
        [Finding("", "note", message, "change .gitignore, or use --scope local")] if shown else []
    )


def _ignored(project: Path, paths: list[Path], env: dict[str, str]) -> list[Path] | None:
    """Those of the paths that git ignores, or None if git cannot say."""
    names = [f"./{path.relative_to(project)}" for path in paths]
    # Without core.fsmonitor, no program named in the repository's config is started.
    argv = ["git", "-c", "core.fsmonitor=false", "check-ignore", "--stdin", "-z"]
    try:
        result = programs.run(argv, cwd=project, stdin=os.fsencode("\0".join(names)), env=env)
    except HubBoundError:
        return None
    found = set(os.fsdecode(result.stdout).split("\0"))
    ignored = [path for path, name in zip(paths, names, strict=True) if name in found]
    return ignored if result.returncode in (0, 1) else None
