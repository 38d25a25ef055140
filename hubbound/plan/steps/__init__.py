"""The steps that each part of a store needs, to be as the goal wants it."""
