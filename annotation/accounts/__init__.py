"""Users, signing in, passwords and API tokens."""
