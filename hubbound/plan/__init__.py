"""Make the disk agree with what is wanted: goals, plans, and carrying them out."""
