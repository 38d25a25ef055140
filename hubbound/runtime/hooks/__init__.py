"""Choose the hooks that match an event, and run each with its input."""
