"""Start processes and read paths on Windows."""
