"""Running the site on one machine: workers, migrations and backups."""
