"""P1 to P4: a topic's plan and verifications."""

from research_lint.lint.core.rule import rules_in

_rule = rules_in(__name__, "plan")

RULES = (
    _rule("P1", "plan-branches"),
    _rule("P2", "plan-counts"),
    _rule("P3", "plan-conflicts"),
    _rule("P4", "verification", subject="verification"),
)
