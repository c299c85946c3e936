"""V1 and V2: quotes against their sources. Only `research-lint verify` runs them."""

from research_lint.lint.core.rule import rules_in

_rule = rules_in(__name__, "quote", command="verify")

RULES = (
    _rule("V1", "quote-not-found"),
    _rule("V2", "source-unverified", "warning"),
)
