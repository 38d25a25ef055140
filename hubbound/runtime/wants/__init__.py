"""The fields that cost time, and that only a hook which `wants` them gets."""
