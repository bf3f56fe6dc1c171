"""The pages of a query, one for each step."""
