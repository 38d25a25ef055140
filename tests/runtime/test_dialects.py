"""What the dispatcher knows of an agent agrees with the real agent and with its adapter."""

import pytest

from hubbound.provider.catalog import _built_in
from hubbound.runtime.imported.conditions import applies
from hubbound.runtime.imported.dialects import DIALECTS
from tests.runtime.claudes_conditions import COMMANDS, PATHS, RULES


def test_a_condition_holds_exactly_where_claude_code_finds_it_true():
    def hits(tool, **arguments):
        call = {"tool_name": tool, "tool_input": arguments, "cwd": "/p"}
        hook = {"protocol": "claude", "trigger": "pre_action"}
        return "".join(k for k in RULES if applies({**hook, "exact": {"if": RULES[k]}}, call, "/p"))

    assert {line: hits("Bash", command=line) for line in COMMANDS} == COMMANDS
    assert {path: hits("Write", file_path=f"/p/{path}") for path in PATHS} == PATHS
    assert hits("Bash", command="$(" * 5000) == "abcdefg"


@pytest.mark.parametrize("name", DIALECTS)
def test_the_dispatchers_facts_about_an_agent_agree_with_its_adapter(name):
    dialect, adapter = DIALECTS[name], _built_in(name)
    tools = [own for claudes, own in dialect.tools.items() if own != claudes]
    assert dialect.title == adapter.title and set(tools) <= adapter.tools.keys()
    assert all(dialect.event(trigger) == event.name for trigger, event in adapter.events.items())
    for tool in tools:
        assert adapter.tools[tool].fields.items() <= dialect.fields.items()


def test_an_event_that_cursor_lacks_has_copilots_name():
    for trigger in ("agent_error", "notification", "permission_request"):
        assert DIALECTS["cursor"].event(trigger) == DIALECTS["copilot"].event(trigger)
