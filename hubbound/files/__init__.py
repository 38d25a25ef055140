"""Reading, editing and replacing files without losing a byte."""
