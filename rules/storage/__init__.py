"""R1 to R7: where research is stored."""

from research_lint.lint.core.rule import rules_in

_rule = rules_in(__name__, "storage")

RULES = (
    _rule("R1", "research-root"),
    _rule("R2", "section-name"),
    _rule("R3", "chapter-padding"),
    _rule("R4", "section-padding"),
    _rule("R5", "slug"),
    _rule("R6", "section-files"),
    _rule("R7", "init-files"),
)
