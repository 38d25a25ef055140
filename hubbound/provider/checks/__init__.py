"""Predict whether an agent loads a config and runs the entries in it."""
