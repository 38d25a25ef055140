"""Registries: their index, their four kinds, and signatures."""
