"""From seed terms and labelled posts to a tested query. No Django."""
