"""The conventions and rules that the command and the library hand to the engine."""

import os

from research_lint.lint.config.request import Request
from research_lint.lint.conventions import CONVENTIONS
from research_lint.lint.core.convention import Registry
from research_lint.lint.core.paths import posix
from research_lint.rules import RULES

REGISTRY = Registry(CONVENTIONS, RULES)


def request_here() -> Request:
    """The plainest request: the current folder, with no options."""
    return Request(REGISTRY, posix(os.getcwd()))
