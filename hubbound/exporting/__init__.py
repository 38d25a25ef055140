"""Write artifacts as one plugin, for people who have no HubBound."""
