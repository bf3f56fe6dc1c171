"""Running the site on one machine: `serve`, `worker`, migrations and backups."""
