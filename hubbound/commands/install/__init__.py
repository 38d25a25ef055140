"""`hubbound install`. `upgrade`, `sync` and `test` put artifacts in by the same means."""
