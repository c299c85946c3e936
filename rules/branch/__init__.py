"""B1 to B20: branch files."""

from research_lint.lint.core.rule import rules_in

_rule = rules_in(__name__, "branch")

RULES = (
    _rule("B1", "frontmatter"),
    _rule("B2", "frontmatter-counts"),
    _rule("B3", "branch-sections"),
    _rule("B4", "finding-heading"),
    _rule("B5", "finding-quote"),
    _rule("B6", "finding-sources"),
    _rule("B7", "source-entry"),
    _rule("B8", "source-reference"),
    _rule("B9", "claims-supported"),
    _rule("B10", "unused-source", "warning"),
    _rule("B11", "evidence-gate"),
    _rule("B12", "lone-source", "warning"),
    _rule("B13", "confidence-label"),
    _rule("B14", "synthesis"),
    _rule("B15", "ranking", "warning"),
    _rule("B16", "conflict-entry"),
    _rule("B17", "reconciled-conflict"),
    _rule("B18", "buried-conflict", "warning"),
    _rule("B19", "placeholder"),
    _rule("B20", "source-index", "warning", subject="any"),
)
