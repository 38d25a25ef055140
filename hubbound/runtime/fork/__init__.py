"""Run a Python hook that needs no packages in a copy of the dispatcher."""
