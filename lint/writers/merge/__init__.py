"""Merges three versions of a note, so that the additions of both sides are kept.

`slots` matches the items of the versions, `assembly` joins them into one text, and `log`, `branch`
and `index` say what the items of each kind of file are. `driver` and `command` talk to git.
"""
