"""A change keeps the prompts, answers, context sources and Previous Content that a log had.

The logger writes the whole file again for each entry, a formatter rewrites stored answers, and a
merge that is resolved by hand can drop an entry or join two. The rule runs wherever there is an
earlier version: in the git hook, under `--changed-since`, and before an agent's write. In a merge
it compares with both parents. Line endings, new numbers, a renamed file and our own fixes are no
change.

It is an error where the change looks like an accident: it also adds an entry, only spaces and
markup differ, it is a merge, or other text has replaced the log. Otherwise it is a warning, since
people do edit and delete. For an edit that is meant, put `<!-- research-lint: ignore L10 -->` above
the heading that is reported. Remove the comment once the change is merged, or it will hide the next
change to that entry.

Fix: unsafe. `research-lint --changed-since HEAD --fix --unsafe-fixes` puts the text back. None
where that would drop an entry that an answer swallowed. If a formatter hook has just rewritten an
entry that is in no commit yet, `git restore FILE` brings back the staged text.

Bad:

```markdown
In an *HttpOnly* cookie.
```

Good:

```markdown
In an HttpOnly cookie.
```
"""

from collections.abc import Iterator
from itertools import zip_longest

from research_lint.lint.conventions.log.model import SEPARATOR, Log, context_row
from research_lint.lint.conventions.log.records import Record
from research_lint.lint.core.convention import History
from research_lint.lint.core.messages import plural, shown, some_of
from research_lint.lint.core.rule import Edit, Fix, Problem
from research_lint.lint.core.spans import Span
from research_lint.rules.log._losses import Altered, Gone, compare, expected_records, lost_sources

_FORMATTER = "A formatter or an editor probably did this: run `research-lint init` to exclude logs"
_REWRITE = "The change also adds an entry, so this was probably lost when the file was rewritten"
_MERGE = (
    "A merge was probably resolved by keeping one side or by accepting both:"
    " `git checkout --merge FILE`, then `research-lint merge`, keeps every entry"
)
_EDIT = "Someone probably edited the log, which should keep its texts as they were given"
# A plain `--fix` has no earlier version, and so would do nothing. Text that is only staged is lost
# for good at the next `git add`.
_TO_RESTORE = (
    " If a hook changed staged text, don't `git add` it: `git restore FILE` brings it back, and"
    " drops unstaged edits. For committed text, the fix needs `--changed-since`."
)


def check(history: History) -> Iterator[Problem]:
    parents = [model for model in history.earlier if isinstance(model, Log)]
    log = history.model
    if not parents:
        return
    if not isinstance(log, Log):
        yield from _whole_log(history, parents[0])
        return
    ancestor = history.ancestor if isinstance(history.ancestor, Log) else None
    if ancestor and len(parents) == 1:
        parents.insert(0, log)  # The merge left our own version as it was.
    losses = compare(expected_records(parents, ancestor), log)
    if len(parents) > 1 or any(altered.has_swallowed_an_entry for altered in losses.altered):
        cause = _MERGE
    elif any(altered.is_reformatted for altered in losses.altered):
        cause = _FORMATTER
    else:
        cause = _REWRITE if losses.adds_entry else _EDIT

    def problem(at: Span, heading: Span, what: str, edits: list[Edit], why: str = cause) -> Problem:
        message = (
            f"{what}. {why}.{_TO_RESTORE if edits and why is not _MERGE else ''} If the change is"
            " meant, put `<!-- research-lint: ignore L10 -->` on a line above"
            f" {shown(log.document[heading], 30)}"
        )
        fix = Fix(tuple(edits), safe=False, restores=True) if edits else None
        return Problem(at, message, fix, about=what, doubtful=why is _EDIT)

    for altered in losses.altered:
        at, what = _difference(altered)
        # In a merge, the swallowed entry is put back too. Elsewhere this is its only copy.
        is_only_copy = altered.has_swallowed_an_entry and len(parents) == 1
        edits = [] if is_only_copy else _restoring(altered)
        why = _FORMATTER if altered.is_reformatted else cause
        yield problem(at, altered.new.heading, what, edits, why)
    top = log.head.title.span if log.head.title else log.document.line_at(log.document.body[0])
    for gone in losses.gone:
        near = losses.present[max(min(gone.after + 1, len(losses.present) - 1), 0) :][:1]
        at = near[0].heading if near else top
        yield problem(at, at, _what_is_gone(gone), _putting_back(log, losses.present, gone))
    if sources := lost_sources(parents, ancestor, log):
        at = context.span if (context := log.head.part("context")) else top
        what = f"the context has lost {some_of(map(shown, sources), 3)}"
        yield problem(at, at, what, _rows(log, list(sources.values())))


def _whole_log(history: History, earlier: Log) -> Iterator[Problem]:
    path, entries = history.file.path, plural(len(earlier.entries), "entry", "entries")
    if not (earlier.verbatim() or earlier.rows):
        return
    if history.file.project.kind(path):
        message = (
            f"this file was a log with {entries}, and is now something else. It was probably"
            " overwritten. If the change is meant, give the new file another name"
        )
        yield Problem(path, message, about="overwritten")
    else:
        message = (
            f"a log with {entries} was deleted. If that is meant, nothing is needed, except under"
            " `--strict`: there, ignore L10 for this path in `per-file-ignores`"
        )
        yield Problem(path, message, about="deleted", doubtful=True)


def _difference(altered: Altered) -> tuple[Span, str]:
    """The first place that differs, and a description of the change."""
    old, new, parts = altered
    names = " and ".join(("prompt", "answer")[part] for part in parts)
    subject = f"the {names} of {new.name}" if new.entry else new.name
    if altered.has_swallowed_an_entry:
        return new.heading, f"{new.name} now holds another entry's prompt and answer too"
    if parts[0] >= len(new.texts) or not new.texts[parts[0]]:
        return new.heading, f"{subject} was removed"
    before, now = old.texts[parts[0]], new.texts[parts[0]]
    lines = zip_longest(before.split("\n"), now.split("\n"), fillvalue="")
    was, is_now = next(((a, b) for a, b in lines if a != b), ("", ""))
    if was.split() == is_now.split():
        detail = "spaces differ"
    else:
        # In a long line, the difference may be past the part that a message shows.
        skipped = max(_shared_length(was, is_now) - 20, 0)
        was, is_now = (_excerpt(line, skipped) for line in (was, is_now))
        detail = f"{was} is now {is_now}"
    how = "changed in spaces and markup only" if altered.is_reformatted else "changed"
    offset = new.text_spans[parts[0]][0] + _shared_length(before, now)
    # A suppression comment covers a whole entry, but only the heading of Previous Content.
    at = (min(offset, new.end - 1), new.end) if new.entry else new.heading
    return at, f"{subject} {how}: {detail}"


def _shared_length(one: str, other: str) -> int:
    return next((at for at, (a, b) in enumerate(zip_longest(one, other)) if a != b), len(one))


def _excerpt(line: str, start: int) -> str:
    return shown("…" * bool(start) + line[start:], 50) if line.strip() else "an empty line"


def _what_is_gone(gone: Gone) -> str:
    first = gone.records[0]
    if len(gone.records) == 1:
        return f"the earlier {first.name} ({shown(first.texts[0], 40)}) is gone"
    return f"the earlier {some_of(record.name for record in gone.records)} are gone"


def _restoring(altered: Altered) -> list[Edit]:
    old, new, parts = altered
    document = old.log.document
    if len(old.spans) != len(new.spans):
        return [Edit((new.heading[1], new.end), document[old.heading[1], old.end])]
    # From the label on, since a formatter may have joined the text to the label's line.
    return [
        Edit(
            (new.spans[part][0], new.text_spans[part][1]),
            document[old.spans[part][0], old.text_spans[part][1]],
        )
        for part in parts
    ]


def _putting_back(log: Log, present: list[Record], gone: Gone) -> list[Edit]:
    """The entries keep their old numbers, which L6's fix then puts right."""
    document, separator = log.document, f"\n\n{SEPARATOR}\n\n"
    texts = {old: old.log.document[old.heading[0], old.end] for old in gone.records}
    entries = separator.join(text for old, text in texts.items() if old.entry)
    edits = []
    if entries and gone.after >= 0 and present[gone.after].entry:
        edits.append(Edit((present[gone.after].end,) * 2, separator + entries))
    elif entries:
        offset = document.block_before(log.head.end)[1]
        edits.append(document.new_block(offset, entries + separator.rstrip()))
    for text in (text for old, text in texts.items() if not old.entry):
        lead = f"{SEPARATOR}\n\n" if log.entries and not log.last_separator else ""
        edits.append(document.new_block(document.body[1], lead + text))
    return edits


def _rows(log: Log, cells: list[str]) -> list[Edit]:
    table = [row for row in log.head.rows if row.place == "table"]
    rows = (context_row(number, cell) for number, cell in enumerate(cells, len(log.rows) + 1))
    return [Edit((table[-1].span[1],) * 2, "".join(f"\n{row}" for row in rows))] if table else []
