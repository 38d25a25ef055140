"""Turn the agent's payload into the neutral event."""
