"""A finding has a `**Sources:**` line with its S-IDs, written `[S1][S2]`.

Without it the synthesizer would have to guess which source backs the claim. Spaces or commas
between the IDs, a remark after them, and backslashes before the brackets are fine.

Fix: safe for the spelling, where the IDs exist.

Bad:

```markdown
**Sources:** [S1, S2]
```

Good:

```markdown
**Sources:** [S1][S2]
```
"""

from collections.abc import Iterator

from research_lint.lint.conventions.branch.model import Branch, SourcesLine
from research_lint.lint.conventions.branch.references import has_asides, spell
from research_lint.lint.core.messages import shown
from research_lint.lint.core.rule import Edit, Fix, Problem
from research_lint.rules.branch._labels import misspelt_label

_EXPECTED = "expected `**Sources:** [S1][S2]`, with IDs from the Sources list"


def check(branch: Branch) -> Iterator[Problem]:
    for finding in branch.findings:
        if not finding.sources_lines:
            yield Problem(finding.heading.span, f"{finding.name} has no Sources line: {_EXPECTED}")
        for line in finding.sources_lines:
            if not line.references:
                yield Problem(
                    (line.label.span[0], line.end), f"this line names no S-ID: {_EXPECTED}"
                )
            elif line.misspelt:
                yield _misspelt_ids(branch, line, line.misspelt)
            elif not line.label.exact:
                yield misspelt_label(branch.document, line.label, "**Sources:**")


def _misspelt_ids(branch: Branch, line: SourcesLine, span: tuple[int, int]) -> Problem:
    references = [reference for reference in line.references if reference.span[0] < span[1]]
    right = spell(references)
    edits = [Edit(span, right)]
    if not line.label.exact:
        label_fix = misspelt_label(branch.document, line.label, "**Sources:**").fix
        edits[:0] = label_fix.edits if label_fix else ()
    all_exist = all(reference.number in branch.sources_by_number for reference in references)
    found = shown(branch.document.text[line.label.span[0] : span[1]])
    message = f"expected {shown('**Sources:** ' + right)}, found {found}"
    if has_asides(branch.document[span]):
        return Problem(span, f"{message}. Put any remark after the IDs")
    return Problem(span, message, Fix(tuple(edits)) if all_exist else None)
