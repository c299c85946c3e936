"""A reference such as `src/cache.py:12` still points at the text that it was written about.

Only `research-lint verify` runs this rule, on every kind of note. It reads `path:12`, `path:12-20`
and `path#L12`, and compares those lines with what they held when the words of the note's line were
last committed. Lines that now stand elsewhere are an error. Lines that were changed or removed, or
are past the file's end, are a warning, and so are references whose history this clone lacks. URLs,
code blocks and verbatim text are skipped, and indentation doesn't count as a change.

A shortened path, such as `cache.py:12`, is read as the one file that ends that way. Unless the note
also has the whole path, that is a guess, and a move is only a warning. If the note's own commit
changed the file, a reference that fits the code before or after that commit is right.

Fix: writes the new line numbers, and the new path of a renamed file. It is unsafe if the
frontmatter names a commit, if the file is a guess, or if the note's own commit changed the lines.

The examples are from after two lines were added at the top of `src/cache.py`.

Bad:

```markdown
The tag is compared in `src/cache.py:12-14`.
```

Good:

```markdown
The tag is compared in `src/cache.py:14-16`.
```
"""

import re
from collections import defaultdict
from collections.abc import Iterator

from research_lint.lint.conventions.line_references.model import CheckedReferences, Verdict
from research_lint.lint.conventions.line_references.reader import Reference, can_be_written
from research_lint.lint.core.messages import plural
from research_lint.lint.core.rule import Edit, Fix, Problem

_COMMIT_FIELD = re.compile(
    r"""(?im)^[ \t]*+(?=[\w -]{0,40}(?:commit|sha|rev))[\w -]++:[ \t"'`]*+[0-9a-f]{7,64}\b"""
)


def check(checked: CheckedReferences) -> Iterator[Problem]:
    document = checked.document
    is_snapshot = bool(
        document.frontmatter and _COMMIT_FIELD.search(document[document.frontmatter])
    )
    unjudged = defaultdict(list)
    for (line, _, reference), verdict in checked.verdicts:
        offset = document.line_starts[line]
        span = offset + reference.target.span[0], offset + reference.target.span[1]
        written = document[span]
        if verdict.state == "no history":
            unjudged[verdict.cause].append(span)
        elif verdict.state == "changed":
            yield Problem(span, _changed(written, verdict), about=written, doubtful=True)
        elif verdict.state == "past the end":
            length = plural(verdict.length, "line")
            message = f"`{written}` is past the end of `{verdict.file}`, which has {length}"
            yield Problem(span, message + _doubt(verdict, False), about=written, doubtful=True)
        elif verdict.state == "moved":
            doubt = _doubt(verdict, is_snapshot)
            fix = Fix(tuple(_edits(reference, verdict, offset)), safe=not doubt)
            yield Problem(
                span,
                f"the text of `{written}` is now at `{_new_place(reference, verdict)}`{doubt}",
                fix if not verdict.new_path or can_be_written(verdict.new_path) else None,
                about=written,
                doubtful=verdict.is_file_guessed,
            )
    for cause, spans in unjudged.items():
        message = (
            f"{plural(len(spans), 'line reference')} in this note could not be judged: {cause}"
        )
        yield Problem(spans[0], message, about="not judged", doubtful=True)


def _changed(written: str, verdict: Verdict) -> str:
    what = "the lines were changed or removed" if verdict.file else "the file was deleted"
    guess = f", if it means `{verdict.file}`" if verdict.file and verdict.is_file_guessed else ""
    return (
        f"`{written}` was cited in commit {verdict.commit[:10]}, and {what} since{guess}."
        " Check the claim, and reword this line of the note or update the reference"
    )


def _doubt(verdict: Verdict, is_snapshot: bool) -> str:
    """What is unsure, as the end of the message. It makes a fix unsafe."""
    if verdict.is_file_guessed:
        return ", if that is the file that the note means"
    if verdict.is_version_guessed:
        return f", unless the note means the lines as they were before commit {verdict.commit[:10]}"
    return ". If you update it, update the frontmatter's commit too" if is_snapshot else ""


def _new_place(reference: Reference, verdict: Verdict) -> str:
    ranges = (
        f"{first + shift}-{last + shift}" if last > first else f"{first + shift}"
        for (first, last), shift in zip(reference.target.lines, verdict.shifts, strict=True)
    )
    return f"{verdict.file}:{','.join(ranges)}"


def _edits(reference: Reference, verdict: Verdict, offset: int) -> Iterator[Edit]:
    for mention in reference.mentions:
        path = verdict.new_path
        if path and mention.path != reference.target.path:
            is_still_right = f"/{verdict.file}".endswith(f"/{mention.path}")
            path = "" if is_still_right or not mention.path else verdict.file
        if path:
            start = offset + mention.span[0]
            yield Edit((start, start + len(mention.path)), path)
        for (first, last, spans), shift in zip(mention.ranges, verdict.shifts, strict=True):
            for number, (start, end) in zip((first, last), spans, strict=False):
                yield Edit((offset + start, offset + end), str(number + shift))
