"""N1 to N3: any note."""

from research_lint.lint.core.rule import rules_in

_rule = rules_in(__name__, "any")

RULES = (
    _rule("N1", "empty-note"),
    _rule("N2", "chat-citation"),
    _rule("N3", "dead-link", "warning"),
)
