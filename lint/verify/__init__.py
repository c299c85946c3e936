"""Looks for each quote in its sources.

Only fetching and the readers of HTML and PDF need the `verify` extra. They are imported where they
are used, so that `verify --offline` and `report` work without it.
"""
