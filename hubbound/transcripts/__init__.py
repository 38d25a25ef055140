"""Read the calls of past sessions from the agents' own transcripts."""
