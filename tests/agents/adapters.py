"""What the adapters say, read without HubBound's own readers."""

import tomllib

from tests.world import REPO


def adapter_of(agent):
    return tomllib.loads((REPO / f"adapters/{agent}.toml").read_text(encoding="utf-8"))


def known_tools(agent):
    """Every tool that the adapter maps, calls harmless or names in a gap."""
    adapter = adapter_of(agent)
    gaps = [tool for gap in adapter.get("gaps", []) for tool in gap["tools"]]
    return {*adapter["tools"], *adapter.get("harmless", []), *gaps}
