"""`hubbound scan`: every hook that the agents would run here, whoever made it."""
