"""The store, its receipts, and making the disk agree with them."""
