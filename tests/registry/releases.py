"""The artifact that the registry tests publish."""


def release(world, version, **hook):
    """A guard that blocks every call, and gives its version as the reason."""
    reply = {"decision": "block", "reason": f"from {version}"}
    return world.answering("guard", reply, version=version, **hook)
