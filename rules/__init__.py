"""The registry: every rule, in the order of the manual."""

from research_lint.lint.core.rule import Rule, Severity


def _rule(
    id: str, name: str, folder: str, severity: Severity = "error", *, subject: str = ""
) -> Rule:
    """A rule lives in `<folder>/<name>.py` and checks the model that its folder is named for."""
    module = f"{__name__}.{folder}.{name.replace('-', '_')}"
    return Rule(id, name, subject or folder, module, severity)


RULES = (
    _rule("R1", "research-root", "storage"),
    _rule("R2", "section-name", "storage"),
    _rule("R3", "chapter-padding", "storage"),
    _rule("R4", "section-padding", "storage"),
    _rule("R5", "slug", "storage"),
    _rule("R6", "section-files", "storage"),
    _rule("R7", "init-files", "storage"),
    _rule("L1", "log-title", "log"),
    _rule("L2", "log-sections", "log"),
    _rule("L3", "context-table", "log"),
    _rule("L4", "context-numbering", "log"),
    _rule("L5", "context-source", "log"),
    _rule("L6", "qa-numbering", "log"),
    _rule("L7", "qa-parts", "log"),
    _rule("L8", "qa-separator", "log"),
    _rule("L9", "hidden-entries", "log"),
    _rule("B1", "frontmatter", "branch"),
    _rule("B2", "frontmatter-counts", "branch"),
    _rule("B3", "branch-sections", "branch"),
    _rule("B4", "finding-heading", "branch"),
    _rule("B5", "finding-quote", "branch"),
    _rule("B6", "finding-sources", "branch"),
    _rule("B7", "source-entry", "branch"),
    _rule("B8", "source-reference", "branch"),
    _rule("B9", "claims-supported", "branch"),
    _rule("B10", "unused-source", "branch", "warning"),
    _rule("B11", "evidence-gate", "branch"),
    _rule("B12", "lone-source", "branch", "warning"),
    _rule("B13", "confidence-label", "branch"),
    _rule("B14", "synthesis", "branch"),
    _rule("B15", "ranking", "branch", "warning"),
    _rule("B16", "conflict-entry", "branch"),
    _rule("B17", "reconciled-conflict", "branch"),
    _rule("B18", "buried-conflict", "branch", "warning"),
    _rule("B19", "placeholder", "branch"),
    _rule("B20", "source-index", "branch", "warning"),
    _rule("E1", "unreadable", "general", subject="unreadable"),
    _rule("E2", "unused-suppression", "general", "warning", subject="suppressions"),
    _rule("V1", "quote-not-found", "verify", subject="quote"),
    _rule("V2", "source-unverified", "verify", "warning", subject="quote"),
)
