"""References to lines of a file, such as `src/app.py:12`, which any kind of note may hold."""
