"""The tools that an agent offered the model in a run."""

import re

NEVER_CALLED = {"DeferredToolPlaceholder", "session_title"}


def _declared(tools, namespace=""):
    """Each namespace and name in a list of tool definitions of any protocol."""
    for tool in tools:
        tool = tool.get("function") or tool.get("custom") or tool
        if inner := tool.get("functionDeclarations") or tool.get("tools"):
            yield from _declared(inner, tool.get("name", ""))
        else:
            yield namespace, tool.get("name") or tool["type"]


def offered(result):
    tools = set()
    for request in result.requests:
        for part in (request["body"], *request["body"].get("input", [])):
            tools.update(_declared(part.get("tools", [])))
    deferred = re.findall(r'(?m)^- "(\w+)": ', result.model_text)
    for names in re.findall(r"before calling them:\n((?:\w+\n)+)", result.model_text):
        deferred += names.split()
    return tools | {("", name) for name in deferred}
