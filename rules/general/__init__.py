"""E1 and E2: any file."""

from research_lint.lint.core.rule import rules_in

_rule = rules_in(__name__, "any")

RULES = (
    _rule("E1", "unreadable", subject="unreadable"),
    _rule("E2", "unused-suppression", "warning", subject="suppressions"),
)
