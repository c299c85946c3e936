"""A topic's `_sources.md`: its rows as a list, and the table rebuilt from the branch files."""

import re
from collections.abc import Mapping
from typing import ClassVar

from research_lint.lint.conventions.branch.index import Row, read_tables
from research_lint.lint.conventions.branch.marks import SOURCE_INDEX
from research_lint.lint.conventions.branch.model import Branch
from research_lint.lint.core.convention import Model, Unreadable
from research_lint.lint.core.paths import ancestors, base_name, is_markdown, join, parent
from research_lint.lint.core.rule import Edit
from research_lint.lint.core.spans import Span
from research_lint.lint.engine.load import Loader
from research_lint.lint.fixing.edits import apply_edits
from research_lint.lint.markdown.document import Document
from research_lint.lint.markdown.tables import cells
from research_lint.lint.writers.merge.layout import (
    Item,
    Layout,
    Listing,
    ListKind,
    UnmergeableError,
    is_conflict,
    pick,
)
from research_lint.lint.writers.source_table import is_generated, update, uses_in


class Index(Model):
    kind: ClassVar[str] = "index"

    def __init__(self, text: str) -> None:
        self.document = Document(text)
        tables = read_tables(self.document)
        self.table = tables[-1] if tables else None
        """The one that new rows go into."""
        self.rows = self.table.rows if self.table else []

    def digits(self, row: Row) -> Span | None:
        first = cells(self.document.text, row.span)[:1]
        found = re.compile("[0-9]{1,9}").search(self.document.text, *first[0]) if first else None
        return found.span() if found else None


def _listings(index: Index) -> list[Listing]:
    def item(row: Row) -> Item:
        digits, title = index.digits(row), row.named["Title"]
        key = tuple(row.urls) or (title, row.named["URL"], *row.cited_by)
        return Item(row.span, int(index.document[digits]) if digits else None, (key,), title)

    end = index.table.head[1] if index.table else len(index.document.text)
    return [Listing([item(row) for row in index.rows], (end, end))]


def _renumber(index: Index, numbers: list[list[int]], merged: list[set[int]]) -> list[Edit]:
    rows = zip(map(index.digits, index.rows), numbers[0], strict=True)
    return [Edit(at, str(new)) for at, new in rows if at and int(index.document[at]) != new]


def _combine_row(base: str | None, ours: str, theirs: str) -> str | None:
    """Cell by cell. A cell that a person wrote in wins over one that is rebuilt anyway."""
    texts = base or "", ours, theirs
    spans = [cells(text, (0, len(text))) for text in texts]
    old, one, other = ([text[a:b] for a, b in own] for text, own in zip(texts, spans, strict=True))
    if len(one) != len(other) or len(old) not in (0, len(one)):
        return None
    edits = []
    for column, span in enumerate(spans[1]):
        three = old[column] if old else None, one[column], other[column]
        # Of a source that both sides added, our title and URL stay, as in a branch file.
        is_rebuilt = is_generated(other[column]) or (not old and column < 3)
        if not is_conflict(*three):
            edits.append(Edit(span, pick(*three)))
        elif is_generated(one[column]) and not is_rebuilt:
            edits.append(Edit(span, other[column]))
        elif not is_rebuilt:
            return None
    return apply_edits(ours, edits)


LAYOUT = Layout((ListKind("row ", "\n", combine=_combine_row),), _listings, _renumber)


def rebuild(
    loader: Loader, path: str, data: bytes, files: Mapping[str, bytes]
) -> tuple[bytes, list[str]]:
    """The index at `path` for a topic that has these files, and what to tell the user."""
    folder, uses = parent(path), []
    other_topics = {parent(name) for name in files if base_name(name) == SOURCE_INDEX} - {folder}
    read = {
        name
        for name in files
        if is_markdown(name)
        and name != path
        and other_topics.isdisjoint(ancestors(name))
        and not loader.project.is_excluded(name)
    }
    for name in sorted(read):
        model = loader.parse(loader.file(name), files[name])
        if isinstance(model, Unreadable) and isinstance(model.model, Branch):
            shown = loader.project.shown(name)
            raise UnmergeableError(f"resolve {shown} first, then run `research-lint merge`")
        if isinstance(model, Branch):
            uses += uses_in(model, name.removeprefix(f"{folder}/"))
    index, unread = Index(data.decode()), files.keys() - read
    if not (index.table and uses):
        return data, []
    edits, remarks, _ = update(index.document, uses, lambda name: join(folder, name) in unread)
    return apply_edits(data.decode(), edits).encode(), remarks
