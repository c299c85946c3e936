"""All Markdown syntax. This is the only package that imports markdown-it-py."""
