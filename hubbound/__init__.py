"""Package and install the lifecycle hooks of AI coding agents. See `hubbound.api`."""

__version__ = "0.3.0"
