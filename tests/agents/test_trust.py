"""A hook runs exactly when HubBound says that the agent trusts or has approved it."""

import json

import pytest

from hubbound.provider.formats.handlers import Handler
from hubbound.provider.quirks.codex import approval_hash
from tests.agents.stage import Stage
from tests.branches import worktree
from tests.world import RECORDER

pytestmark = pytest.mark.agents
# The test plays the user. Grok and Hermes keep what their flags grant, and the others do not.
TRUST = {
    "grok": None,
    "hermes": None,
    "pi": (".pi/agent/trust.json", "{{{}: true}}"),
    "vibe": (".vibe/trusted_folders.toml", "trusted = [{}]"),
}


@pytest.mark.parametrize("agent", TRUST)
def test_a_hook_runs_exactly_when_hubbound_says_it_is_trusted(tmp_path, agent):
    stage = Stage(tmp_path, agent)
    assert not stage.installed_guard_holds(trust=False)
    if TRUST[agent]:
        name, text = TRUST[agent]
        stage.write(stage.home / name, text.format(json.dumps(str(stage.project))))
    else:
        stage.play()
    assert stage.installed_guard_holds(trust=False)


def test_codex_runs_a_hook_exactly_when_hubbound_says_it_is_approved(tmp_path):
    stage = Stage(tmp_path, "codex")
    reviewing = {"without": ["--dangerously-bypass-hook-trust"]}
    assert stage.install(stage.artifact(), "codex")["codex"]["status"] == "limited"
    assert not stage.guard_holds(**reviewing)

    # The test plays the user who approves it.
    (entry,) = stage.entries("codex")
    key = json.dumps(f"{stage.config('codex')}:pre_tool_use:0:0")
    approval = approval_hash(Handler("PreToolUse", (), (), entry, {}))
    with open(stage.home / ".codex/config.toml", "a") as settings:
        settings.write(f'\n[hooks.state.{key}]\ntrusted_hash = "{approval}"\n')
    later = stage.artifact("later", RECORDER, tools=["shell"], timeout=120)
    assert stage.install(later, "codex")["codex"]["status"] == "installed"
    assert stage.guard_holds(**reviewing)

    # In a worktree, the main checkout's trust and approval count.
    stage.commit()
    tree = worktree(stage)
    assert tree.json("doctor")["findings"] == []
    assert stage.guard_holds(cwd=tree.project, **reviewing)
