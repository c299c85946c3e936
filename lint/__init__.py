"""The engine. The library API is `research_lint.lint.api`."""

__version__ = "0.2.0"
