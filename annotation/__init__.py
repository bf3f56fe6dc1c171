"""From raw posts to a released data set."""
