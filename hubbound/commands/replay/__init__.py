"""`hubbound replay`: try guards on the calls of past sessions."""
