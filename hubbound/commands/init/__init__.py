"""`hubbound init` and its templates."""
