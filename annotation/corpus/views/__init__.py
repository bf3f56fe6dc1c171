"""The pages under Posts."""
