"""Play an agent: build its payloads, and read a command's result as it would."""
