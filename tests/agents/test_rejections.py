"""An install is limited by someone else's entry exactly when the guard does not run."""

import pytest

from tests.agents.recipes import CORE_AGENTS
from tests.agents.stage import Stage
from tests.provider.rejections import CASES

pytestmark = pytest.mark.agents


@pytest.mark.parametrize("case", [case for case in CASES if case.provider in CORE_AGENTS], ids=str)
def test_the_agent_drops_our_entry_for_what_hubbound_objects_to(tmp_path, case):
    stage = Stage(tmp_path, case.provider)
    case.write(stage)
    stage.install(stage.artifact(), case.provider, scope=case.scope)
    stage.play(stage.touch("forbidden"))
    assert stage.has("forbidden") == bool(case.cause)
