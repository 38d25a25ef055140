"""`hubbound test` and the cases that it runs."""
