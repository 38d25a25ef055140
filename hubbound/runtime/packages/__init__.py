"""Start a hook in the environment that was built for its packages."""
