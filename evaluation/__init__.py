"""From gold labels to a results table."""
