"""Artifacts: the manifest, its checks, and the archive."""
