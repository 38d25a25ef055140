"""The code that a provider needs besides its adapter."""
