"""Loads files, runs the rules and filters the results. It knows no convention."""
