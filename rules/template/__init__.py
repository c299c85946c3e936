"""T1 to T3: notes that follow a team's own template."""

from research_lint.lint.core.rule import rules_in

_rule = rules_in(__name__, "any")

RULES = (
    _rule("T1", "template-frontmatter"),
    _rule("T2", "template-sections"),
    _rule("T3", "template-placeholder"),
)
