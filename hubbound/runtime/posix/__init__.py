"""Start processes on Linux and macOS."""
