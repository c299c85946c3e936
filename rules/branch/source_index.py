"""A topic's `_sources.md`, where there is one, lists the URLs that its branch files cite.

Readers check a claim against the index. A URL that it lacks is reported in the branch file, and a
row that no branch file cites is reported in the index. The section `Verification Sources` may list
any URL.

Fix: none. `research-lint sources TOPIC_DIR` adds the missing rows, and deletes none.

Bad:

```markdown
- **S3** [Weak tags](https://example.net/not-in-the-index) - blog - Claims supported: Finding 2
```

Good:

```markdown
- **S3** [Weak tags](https://example.net/weak-tags) - blog - Claims supported: Finding 2
```
"""

from collections.abc import Iterator
from typing import TYPE_CHECKING, cast

from research_lint.lint.conventions.branch.urls import is_url, url_identity, urls_in
from research_lint.lint.core.convention import Note
from research_lint.lint.core.messages import shown
from research_lint.lint.core.rule import Problem

if TYPE_CHECKING:
    from research_lint.lint.conventions.branch.model import Branch
    from research_lint.lint.conventions.topic.index import Index


def check(note: Note) -> Iterator[Problem]:
    # The kinds' names, unlike `isinstance`, load no reader that the file doesn't need.
    if note.model.kind == "branch":
        yield from _missing_urls(cast("Branch", note.model))
    elif note.model.kind == "index":
        for row in cast("Index", note.model).uncited_rows():
            message = (
                "no branch file cites this row's URL: remove the row, or move it under"
                " `Verification Sources`"
            )
            yield Problem(row.span, message, about=row.urls[-1])


def _missing_urls(branch: "Branch") -> Iterator[Problem]:
    if branch.source_index is None:
        return
    indexed = urls_in(branch.source_index)
    for source in branch.sources.entries:
        is_cited = is_url(source.url) and source.number in branch.citations
        if is_cited and url_identity(source.url) not in indexed:
            message = (
                f"the topic's _sources.md lacks {shown(source.url, 200)}: run `research-lint"
                " sources` on the topic's folder"
            )
            yield Problem(source.location, message, about=source.url)
