"""Where an artifact comes from: a folder, a zip, a URL, git, or a name in a registry."""
