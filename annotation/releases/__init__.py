"""Gold labels, frozen releases and their archives."""
