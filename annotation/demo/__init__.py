"""A project of invented posts, to try things on."""
