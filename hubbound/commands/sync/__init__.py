"""`hubbound sync`: make the disk agree with the receipts and the settings file."""
