"""The admin's tools: dashboard, people, sampling, groups and settings."""
