"""Rules: hooks without a script, which are conditions and one action."""
