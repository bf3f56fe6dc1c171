"""The calls that run a campaign."""
