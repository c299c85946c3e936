"""The fixed words of the branch template."""

import re

COUNT_KEYS = ("sources_cited", "conflicts_found", "insufficient_evidence_count")
KEYS = ("branch", "question", "sources_consulted", *COUNT_KEYS, "status")
SOURCE_TYPES = ("docs", "academic", "blog", "community", "corporate", "local")
PRIMARY_TYPES = ("docs", "local")
TYPE_SYNONYMS = {
    "docs": (
        r"(?:official|vendor|product|api) (?:docs?|documentation)|api reference|rfc"
        r"|spec(?:ification)?|standard|man ?page|manual"
    ),
    "academic": r"(?:(?:academic|research|conference|journal) )?paper|preprint|journal article",
    "blog": r"(?:personal|engineering|tech) blog|blog article",
    "community": (
        r"(?:community )?forum(?: post| thread)?|community post|mailing list|reddit"
        r"|stack ?overflow|github (?:issue|discussion)"
    ),
    "corporate": r"press release|white ?paper|marketing(?: page)?",
    "local": r"local (?:test|file|code|experiment|run)|(?:own|my) test|codebase",
}
"""Other words for each type. `source code` is `docs` on the web, and `local` elsewhere."""
MARK = "INSUFFICIENT_EVIDENCE"
BREADCRUMB = "> Part of [<topic>](_plan.md) | [All Sources](_sources.md)"
NO_CONFLICTS = "No conflicts detected across sources."
ORDER_NOTE = (
    "*Order is arbitrary - numbers are labels for cross-reference, not priority."
    " The synthesizer ranks.*"
)
PLACEHOLDER = re.compile(
    r"\{(?:[Bb]ranch [Nn]ame|Topic|claim|detail|type|the claim, stated plainly"
    r"|(?:your assigned sub-question|total sources you|sources that made it|count of conflicting"
    r"|count of findings|Factual detail\.|exact verbatim|exact quote|type: docs \|)[^{}\n]*)\}"
    r"|\[Title\]\(url\)|One neutral sentence on what sub-question this branch covers"
)
