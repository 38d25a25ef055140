"""The packages that an artifact declares. Nothing is resolved or installed here."""
