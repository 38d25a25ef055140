"""One reader for each agent. Each has `places`, and `read` for the calls there."""
