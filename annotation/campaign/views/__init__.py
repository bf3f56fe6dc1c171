"""The pages that run a campaign."""
