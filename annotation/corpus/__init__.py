"""A project's posts, and the ways they come in and go out."""
