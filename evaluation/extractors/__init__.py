"""Keyword extractors, one file a method. No Django."""
