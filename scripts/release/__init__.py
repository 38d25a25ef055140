"""Pin a release: what programs may rely on, and what users have stored with it."""
