"""Tokens, keyword normalisation, candidate phrases and stop lists. No Django."""
