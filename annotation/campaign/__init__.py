"""The admin's tools: overview, people, sampling, groups and settings."""
