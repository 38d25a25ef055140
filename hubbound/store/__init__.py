"""A scope's store: its receipts, its derived files, and its state on disk."""
