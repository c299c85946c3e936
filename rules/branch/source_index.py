"""A topic's `_sources.md`, where there is one, lists every URL that its branches cite.

The index is what readers check a claim against.

Fix: none. `research-lint sources TOPIC_DIR` writes the table anew.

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

from research_lint.lint.conventions.branch.model import Branch
from research_lint.lint.conventions.branch.urls import is_url, url_identity, urls_in
from research_lint.lint.core.messages import shown
from research_lint.lint.core.rule import Problem


def check(branch: Branch) -> Iterator[Problem]:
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
