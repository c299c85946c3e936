"""The fixed words of the branch template."""

import re

COUNT_KEYS = ("sources_cited", "conflicts_found", "insufficient_evidence_count")
KEYS = ("branch", "question", "sources_consulted", *COUNT_KEYS, "status")
SOURCE_TYPES = ("docs", "academic", "blog", "community", "corporate", "local")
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
