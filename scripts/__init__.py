"""Tools for working on HubBound. None of this is shipped."""

from pathlib import Path

REPO = Path(__file__).resolve().parents[1]
