"""Providers: what each agent can do, and how HubBound registers with it."""
