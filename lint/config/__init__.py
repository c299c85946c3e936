"""Settings, rule selection, and what applies to one file."""
