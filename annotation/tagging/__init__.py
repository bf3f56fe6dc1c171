"""Who is given which post, and what they answer."""
