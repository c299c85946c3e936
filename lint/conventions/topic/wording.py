"""Compares a quote with its copy in another file."""

import re

from research_lint.lint.conventions.branch.quotes import ANY_MARK


def comparable(text: str) -> str:
    """`text` without what copying may change: wrapping, escapes, emphasis and mark style."""
    text = re.sub(r"\n[ \t>]*|<br ?/?>|[\s\\*_`]", "", text).replace("…", "...")
    text = re.sub(f"{ANY_MARK}|['‘’‚]", '"', re.sub("[–—]", "-", text))
    return re.sub(r'[.,]?"', '"', text)
