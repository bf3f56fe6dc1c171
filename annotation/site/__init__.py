"""`serve`, which starts the site with what a first visit needs."""
