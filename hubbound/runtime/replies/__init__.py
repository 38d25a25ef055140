"""Word the merged answer in the agent's own style."""
