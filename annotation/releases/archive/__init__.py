"""The `.key` archive of a release: its files, data card and checksums. No Django."""
