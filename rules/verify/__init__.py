"""Quotes and references against their sources. Only `research-lint verify` runs these rules."""

from research_lint.lint.core.rule import rules_in

_rule = rules_in(__name__, "quote", command="verify")

RULES = (
    _rule("V1", "quote-not-found"),
    _rule("V2", "source-unverified", "warning"),
    _rule("V3", "misleading-cut"),
    _rule("V4", "clipped-quote", "warning"),
    _rule("V5", "dead-source"),
    _rule("V6", "moved-lines", subject="line references"),
)
