"""Names the places where their side may mean a renumbered item, but only a reader can tell."""

import re
from collections.abc import Collection, Iterator, Mapping

from research_lint.lint.core.messages import shown
from research_lint.lint.core.spans import Span, holds
from research_lint.lint.markdown.document import Document, normalise
from research_lint.lint.writers.merge.mentions import RANGE, RUN


def leftovers(
    document: Document,
    verbatim: list[Span],
    ours: str,
    renumbered: Mapping[str, Mapping[int, int]],
    updated: Collection[Span],
    clue: str = "",
) -> Iterator[tuple[int, str]]:
    """The number and an excerpt of each line of theirs with an old number that isn't `updated`.

    `ours` is our text of the file. Only lines that match the pattern `clue` count.
    """
    text, known, ends = document.text, set(normalise(ours).split("\n")), {end for _, end in updated}
    found = []
    for label, numbers in renumbered.items():
        name = label.strip()
        # As in `Findings 2-4` or `S5`, in an anchor, or in a verification's frontmatter.
        written = rf"(?i:{name}s?:?)\s" if name != label else name
        pattern = rf"(?:\b{written}|#{name.lower()}-?)({RUN})\b"
        for match in re.finditer(pattern, text) if numbers else ():
            named = [int(number) for number in re.findall("[0-9]+", match[1])]
            spread = range(min(named), max(named) + 1) if re.search(RANGE, match[1]) else named
            if any(old in spread for old in numbers) and ends.isdisjoint(
                range(match.start(1) + 1, match.end() + 1)
            ):
                found.append(match.start())
    done = 0
    for at in sorted(found):
        if at >= done and not holds(verbatim, at) and not holds(document.code, at):
            start, done = document.line_at(at)
            if (line := text[start:done]) not in known and re.search(clue, line):
                yield document.line_number(at), shown(text[max(start, at - 20) : done], 60)
