"""Sets a repository up, for `research-lint init`. Each module plans one kind of change."""
