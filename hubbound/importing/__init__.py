"""Turn the hooks in an agent's config or plugin into artifacts. Nothing of theirs is run."""
