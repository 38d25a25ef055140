"""The formats of agents' configs. Each takes bytes and returns bytes."""
