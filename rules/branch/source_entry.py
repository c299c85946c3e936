"""A source is listed as `- **S<n>** [Title](url) - <type> - Claims supported: …`.

The citation index is built from these lines mechanically. The type is `docs`, `academic`, `blog`,
`community`, `corporate`, `local` or one from the setting `source-types`, and a remark in
parentheses may follow it. A `local` source may give a path or a description in place of a link.

Fix: safe for the spelling, and for a type with an evident counterpart: `RFC` becomes `docs (RFC)`.

Bad:

```markdown
- [S3] [Weak tags](https://example.net/weak-tags) | Blog | Claims supported: Finding 2
```

Good:

```markdown
- **S3** [Weak tags](https://example.net/weak-tags) - blog - Claims supported: Finding 2
```
"""

import re
from collections.abc import Iterator

from research_lint.lint.conventions.branch.model import Branch, Source
from research_lint.lint.conventions.branch.template import PLACEHOLDER, SOURCE_TYPES
from research_lint.lint.conventions.branch.urls import is_url
from research_lint.lint.core.messages import shown
from research_lint.lint.core.rule import Problem, replace
from research_lint.lint.core.spans import Span

_FORM = "`- **S<n>** [Title](url) - <type> - Claims supported: Finding <n>`"


def check(branch: Branch) -> Iterator[Problem]:
    for span in branch.sources.unread:
        what = (
            "a table"
            if branch.document[span].lstrip().startswith("|")
            else "a line without an S-ID"
        )
        yield Problem(span, f"{what} in the Sources list: expected {_FORM} for each source")
    seen = set()
    for source in branch.sources.entries:
        if source.number in seen:
            yield Problem(
                source.id_span, f"S{source.number} is defined twice: expected an ID of its own"
            )
        seen.add(source.number)
        problem = _fault(branch, source)
        if problem and not PLACEHOLDER.search(branch.document[source.span]):
            yield problem


def _fault(branch: Branch, source: Source) -> Problem | None:
    name, location = f"S{source.number}", source.location
    has_type_early = source.type not in branch.source_types and re.search(
        rf"[-–—] ({'|'.join(SOURCE_TYPES)}) [-–—] [^\]]*\Z", branch.document[location][-200:]
    )
    if has_type_early:
        return Problem(
            source.span,
            f"{name} has a field after its type: expected it in parentheses, as in"
            f" `{has_type_early[1]} (…)`",
        )
    if source.type_span is None or source.claims_span is None:
        parts = {"type": source.type_span, "`Claims supported:`": source.claims_span}
        missing = " and no ".join(part for part, span in parts.items() if span is None)
        types = ", ".join(branch.source_types)
        return Problem(
            source.span, f"{name} has no {missing}: expected {_FORM}, the type one of {types}"
        )
    if source.type not in branch.source_types:
        return _unknown_type(branch, source, source.type_span)
    if source.type == "local":
        if location[0] == location[1]:
            return Problem(
                source.span, f"{name} names nothing: expected a link, a path or a description"
            )
    elif not is_url(source.url):
        message = (
            f"{name} has no URL: expected `[Title](https://…)`, or the type `local` for a file or a"
            " test"
        )
        return Problem(location, message)
    elif not source.title.strip():
        return Problem(
            location, f"{name} is not a link with a title: expected `[Title]({source.url})`"
        )
    if source.respelt:
        if re.search(r"(?i)\).*claims?\W+supported", branch.document[location][-500:]):
            return Problem(source.span, "two sources in one entry: expected each on its own line")
        fix = replace(source.span, source.respelt)
        return Problem(source.span, f"expected {shown(source.respelt, 300)}", fix)
    return None


def _unknown_type(branch: Branch, source: Source, span: Span) -> Problem:
    written = branch.document[span]
    found = f"S{source.number} has the type {shown(written)}"
    if not (meant := branch.type_of(source)):
        return Problem(span, f"{found}: expected one of {', '.join(branch.source_types)}")
    # The writer's word stays, as a remark or as the start of the one that is there.
    edge = re.compile(r"(?P<remark>\s*\()|(?=[\s|,;])").match(branch.document.text, span[1])
    if not edge:
        fix = replace(span, meant, safe=False)
    else:
        fix = replace((span[0], edge.end()), f"{meant} ({written}{', ' if edge['remark'] else ')'}")
    return Problem(span, f"{found}: expected `{meant}`", fix)
