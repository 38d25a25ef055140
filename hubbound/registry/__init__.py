"""Registries and the other places that artifacts come from."""
