"""Tools for working on HubBound. None of this is shipped."""
