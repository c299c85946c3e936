"""The storage convention: which folders and files `.research/` holds."""
