"""Every quote can be checked against its sources.

Only `research-lint verify` runs this rule. It reports a quote that was not found, where a cited
source could not be read. The quote may well be right: an error status, a time-out, a login wall, a
page that a script builds or a test with no file says nothing against it. Nor does a page that has
changed since the lock recorded the quote. The message gives the reason for each source. Three or
more quoted words in a remark on the Quote line are looked for too. A miss there is only this
warning, since they may be a title.

A `local` source's path may end in `#L10`, `:10-20` or `(lines 10-20)`, and the whole file is
searched. A GitHub `/blob/` address is read as the raw file. A reply of 429 or 503 with a
`Retry-After` within `--timeout` is retried twice.

Fix: none. Cite a copy that can be read, save a test's output in the project, or check it yourself.

Bad:

```markdown
- **S1** A test that I ran - local - Claims supported: Finding 1
```

Good:

```markdown
- **S1** [The test's output](results/etag.txt) - local - Claims supported: Finding 1
```
"""

from collections.abc import Iterator

from research_lint.lint.conventions.branch.evidence import CheckedBranch
from research_lint.lint.core.rule import Problem
from research_lint.rules.verify._wording import closest_note


def check(checked: CheckedBranch) -> Iterator[Problem]:
    for quote in checked.quotes:
        if quote.verdict == "unverified":
            reasons = [
                f"S{number}: {search.doubt or 'it was read, and lacks the quote'}"
                for number, search in quote.searches.items()
                if not search.found
            ]
            sentences = "the quote can't be verified", *(reasons or ["It cites no source"])
            advice = "If this is a title, drop its quotation marks" * quote.is_in_remark
            message = ". ".join(filter(None, (*sentences, advice, closest_note(quote))))
            yield Problem(quote.span, message, about=quote.identity)
