"""A plan repeats every branch file's conflicts word for word, and reconciles none.

A conflict is a result of the research, and a plan that tidies it away misleads its readers. Line
breaks, emphasis and the style of quotation marks may differ, and the plan may add conflicts of its
own. Words that pick a side are an error. Other prose in a conflict's entry is a warning.

Fix: none.

Bad:

```markdown
- [Position A: "Send both validators."] vs [Position B: "An ETag alone is enough."]
```

Good:

```markdown
- [Position A: "Always send both validators."] vs [Position B: "An ETag alone is enough."]
```
"""

import re
from collections.abc import Iterator

from research_lint.lint.conventions.branch.index import LINK
from research_lint.lint.conventions.branch.model import Conflict
from research_lint.lint.conventions.topic.plan import Plan
from research_lint.lint.conventions.topic.wording import comparable
from research_lint.lint.core.messages import shown
from research_lint.lint.core.rule import Problem
from research_lint.lint.core.spans import Span
from research_lint.lint.markdown.inline import mask
from research_lint.rules.branch.reconciled_conflict import RECONCILING

_DECIDING = (
    r"(?i)\b(?:(?:resolution|verdict|winner|conclusion|recommendation)[*_]*:|the better view"
    r"|on balance|(?:Position )?(?-i:[A-Z]) (?:wins|is (?:right|correct|wrong|outdated))\b"
    r"|(?:go with|prefer|follow|trust) (?:Position )?(?-i:[A-Z])\b"
    r"|is (?:more|less) (?:credible|reliable|authoritative))"
)
_SCAFFOLD = r"(?i)\([^()\n]*\)|\b(?:positions?|sources?|in|and|vs|both|branch|see|[a-z][0-9]*)\b"
# A quote that isn't in a usual entry costs a pass over the section. These limits on the characters
# that are read keep the time linear. Past the first, only usual entries count as copies.
_MOST_SEARCHED = 500_000_000
_MOST_COMPARED = 5_000_000


def check(plan: Plan) -> Iterator[Problem]:
    if not plan.is_finished:
        return
    copies, repeated = _Copies(plan), set[str]()
    sections = plan.conflict_sections
    heading = sections[0].heading.span if sections else plan.document.line_at(0)
    declared = [(path, quotes) for path, b in plan.synthesized.items() for quotes in b.conflicts]
    for _, quotes in declared:
        repeated.update(map(comparable, quotes))
    for path, quotes in declared:
        if not (missing := [quote for quote in quotes if not copies.has(quote)]):
            continue
        name, words = shown(path, 200), shown(" ".join(missing[0].split()), 200)
        if nearest := copies.nearest(missing[0], repeated):
            message = f"this rewords a conflict in {name}: expected {words}"
        elif len(missing) < len(quotes):
            message = f"the plan leaves out or rewords one side of a conflict in {name}: {words}"
        else:
            message = f"the plan leaves out a conflict in {name}, whose first side is {words}"
        yield Problem(nearest or heading, message, about=f"{path} {comparable(quotes[0])}")
    for entry in plan.conflicts:
        spans = [quote for position in entry.positions for quote in position.quotes]
        if any(comparable(plan.document[span]) in repeated for span in spans):
            yield from _reconciliation(plan, entry, min(spans)[1], max(spans)[1])


class _Copies:
    """The quotes in the plan's Conflicts section, or in the whole plan if it has none."""

    def __init__(self, plan: Plan) -> None:
        self._document = document = plan.document
        self._searched = self._compared = 0
        parts = [(s.heading.end, s.end) for s in plan.conflict_sections] or [document.body]
        sides = (side for entry in plan.conflicts for side in entry.positions)
        self._quotes = {comparable(document[q]): q for side in sides for q in side.quotes}
        visible = mask(document.text, document.comments)
        unquoted = mask(visible, plan.prose.quotes)
        self._whole, self._unquoted = (
            comparable("\0".join(text[start:end] for start, end in parts))
            for text in (visible, unquoted)
        )

    def has(self, quote: str) -> bool:
        """A part of a longer quote doesn't count, since the added words may change its meaning."""
        if (words := comparable(quote)) in self._quotes:
            return True
        self._searched += len(self._whole)
        if self._searched > _MOST_SEARCHED:
            return False
        return words in self._whole or words.strip('"') in self._unquoted

    def nearest(self, quote: str, taken: set[str]) -> Span | None:
        """The quote that shares most words with this one, if it is no other conflict's."""
        self._compared += len(self._whole)
        if self._compared > _MOST_COMPARED:
            return None
        wanted = _words(quote)

        def likeness(span: Span) -> float:
            words = _words(self._document[span])
            return (shared := len(words & wanted)) / (len(words) + len(wanted) - shared or 1)

        free = (span for words, span in self._quotes.items() if words not in taken)
        best = max(free, key=likeness, default=None)
        return best if best and likeness(best) >= 0.4 else None


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.lower()))


def _reconciliation(plan: Plan, entry: Conflict, first: int, last: int) -> Iterator[Problem]:
    """`first` and `last` are the ends of the entry's first and last quote."""
    text = plan.prose.text[first : entry.span[1]]
    text = mask(text, (link.span() for link in re.finditer(LINK, text)), " ")
    # A paragraph at the margin may be about the whole section, so only a clear ruling counts there.
    margin = re.compile(r"\n[ \t]*\n(?=\S)").search(text, last - first)
    end = margin.start() if margin else len(text)
    if word := re.compile(RECONCILING).search(text, 0, end) or re.search(_DECIDING, text):
        message = (
            f"{shown(word[0])} reconciles a conflict: expected the two quotes side by side, and"
            " where each is from"
        )
        yield Problem((first + word.start(), first + word.end()), message)
        return
    after = re.sub(_SCAFFOLD, lambda known: " " * len(known[0]), text[last - first : end])
    words = list(re.finditer(r"[^\W\d_]+", after))
    if sum(len(word[0]) for word in words) > 25:
        message = "prose after a conflict's positions: it may take a side, so remove it"
        yield Problem((last + words[0].start(), last + words[-1].end()), message, doubtful=True)
