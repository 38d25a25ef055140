"""What the changing commands return. `--json` prints these as they are."""

from hubbound.install.outcome import ArtifactOutcome, Outcome

__all__ = ["ArtifactOutcome", "Outcome"]
