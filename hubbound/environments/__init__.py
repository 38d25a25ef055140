"""Build the environments that hold the hooks' packages, in the user's cache."""
