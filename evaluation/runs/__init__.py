"""Stored runs of extractors against a release."""
