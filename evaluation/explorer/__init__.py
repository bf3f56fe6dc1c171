"""Keyword clouds by account or hashtag."""
