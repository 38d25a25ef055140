"""Read what the hooks answered, and merge it into one answer."""
