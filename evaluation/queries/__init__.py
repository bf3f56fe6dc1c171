"""Choosing the keywords to collect posts with."""
