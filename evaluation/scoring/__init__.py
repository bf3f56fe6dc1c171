"""Metrics, significance tests and report tables. No Django."""
