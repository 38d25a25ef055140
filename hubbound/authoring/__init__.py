"""Authoring: scaffold, test and import artifacts."""
