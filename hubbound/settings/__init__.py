"""Each scope's config.toml: its registries, and the artifacts that it wants."""
