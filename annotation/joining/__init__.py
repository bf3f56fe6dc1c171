"""Joining a project by invitation, coming back to it, and leaving."""
