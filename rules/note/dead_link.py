"""A relative link, an anchor or a `local` source's path leads to something that exists.

Anchors are GitHub's: those of headings, `id` and `name` in HTML, and lines such as `#L10`. Names
are matched in their exact case. These are not reported:

- links in code, comments and verbatim text, and a breadcrumb's two links, whose files come later;
- a definition that no link uses, and the links of a template;
- targets outside the project, in a submodule or a symlinked folder, or that a `.gitignore` names;
- `page` or `page.html` where `page.md` exists, and `src/a.py:12` where `src/a.py` does.

In the hook and under `--changed-since`, an unchanged note is checked too if the change breaks one
of its links. URLs are checked by `verify`.

Fix: none.

Bad:

```markdown
# Review

See [the summary](#summary).
```

Good:

```markdown
# Review

See [the review](#review).
```
"""

import re
from collections.abc import Iterator

from research_lint.lint.conventions.template import is_template
from research_lint.lint.core.convention import Note
from research_lint.lint.core.rule import Problem

# Most notes have only URLs and a breadcrumb, and need none of the code that follows links.
_MAY_BE_RELATIVE = re.compile(
    r"\][(:](?! ?https?:|_plan\.md\) \| \[All Sources\])(?<!_plan\.md\) \| \[All Sources\]\()"
)


def check(note: Note) -> Iterator[Problem]:
    model, text = note.model, note.model.document.text
    has_html = "<" in text and ("<a" in text or "<img" in text)
    may_link = has_html or _MAY_BE_RELATIVE.search(text) or model.plain_paths()
    if may_link and not is_template(note.file):
        from research_lint.lint.conventions.note.links import dead_links

        for span, dead in dead_links(model, note.file.path, note.file.project):
            yield Problem(span, dead.reason)
