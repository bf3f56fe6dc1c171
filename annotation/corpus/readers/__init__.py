"""Read users' files as they are. No Django."""
