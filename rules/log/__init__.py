"""L1 to L10: Q&A logs."""

from research_lint.lint.core.rule import rules_in

_rule = rules_in(__name__, "log")

RULES = (
    _rule("L1", "log-title"),
    _rule("L2", "log-sections"),
    _rule("L3", "context-table"),
    _rule("L4", "context-numbering"),
    _rule("L5", "context-source"),
    _rule("L6", "qa-numbering"),
    _rule("L7", "qa-parts"),
    _rule("L8", "qa-separator"),
    _rule("L9", "hidden-entries"),
    _rule("L10", "lost-text", subject="history"),
)
