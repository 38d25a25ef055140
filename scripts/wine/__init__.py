"""The rig in which the Windows tests run on Linux."""
