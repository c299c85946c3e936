"""A topic's `_sources.md`: the table of every source that its branch files cite."""

import re
from typing import NamedTuple
from urllib.parse import unquote

from research_lint.lint.conventions.branch.urls import urls_in
from research_lint.lint.core.spans import Span, holds
from research_lint.lint.markdown.document import Document
from research_lint.lint.markdown.inline import BARE_PIPE
from research_lint.lint.markdown.tables import cells, is_delimiter_row

COLUMNS = ("ID", "Title", "URL", "Type", "Cited By", "Claims Supported")
_HEADER = r"(?im)^ {0,3}\|?[ \t*]*+(?:ID|#)[ \t*]*+\|.*\bURL\b.*"
_ROW = r"\n(?! {0,3}(?:#+ |[*+-] [^|]|[><]|```|~~~)).*\|.*"
LINK = r"(?<!\\)\[(?P<label>(?:\\.|[^\[\]\\])*+)\]\((?:\./)?(?P<path>[^()\s]*+)\)"


class Row(NamedTuple):
    span: Span
    cells: list[str]
    """Padded to the header's width."""
    named: dict[str, str]
    """The cell of each of `COLUMNS`, empty if the table lacks that column."""

    @property
    def urls(self) -> list[str]:
        """The identities that the URL cell may mean, or else a link in the title."""
        texts = (
            (self.named["URL"], self.named["Title"]) if self.is_clear else [" ".join(self.cells)]
        )
        return sorted(next(filter(None, map(urls_in, texts)), ()), reverse=True)

    @property
    def is_clear(self) -> bool:
        """False if a pipe stands between backticks, where it may or may not end a cell."""
        return not any(map(BARE_PIPE.search, self.cells))

    @property
    def cited_by(self) -> list[str]:
        return [unquote(link["path"]) for link in re.finditer(LINK, self.named["Cited By"])]


class Table(NamedTuple):
    head: Span
    """The header and the delimiter row."""
    names: list[str]
    rows: list[Row]


def verification_sections(document: Document) -> list[Span]:
    """The sections that list the verifiers' sources, which no branch file cites."""
    spans: list[Span] = []
    level = 0
    for block in document.blocks:
        if 0 < block.level <= level:
            spans[-1], level = (spans[-1][0], block.start), 0
        is_title = re.match(r"(?i)[\W_]*verification sources", block.text) is not None
        if block.level and not level and is_title:
            spans.append((block.start, len(document.text)))
            level = block.level
    return spans


def read_tables(document: Document) -> list[Table]:
    """The tables of sources, outside code, comments and `Verification Sources`."""
    text, skipped = document.text, verification_sections(document)
    tables, done = [], document.body[0]
    while header := re.compile(_HEADER).search(text, done):
        start, done = header.span()
        if document.in_code(start) or document.in_comment(start) or holds(skipped, start):
            continue
        names = [document[cell] for cell in cells(text, header.span())]
        keys = [name.strip("*").lower() for name in names]
        if "url" not in keys or len(keys) > 100:
            continue
        keys[0] = "id"
        columns = {name: keys.index(name.lower()) for name in COLUMNS if name.lower() in keys}
        head, rows = header.span(), list[Row]()
        while line := re.compile(_ROW).match(text, done):
            span = done + 1, line.end()
            if done == header.end() and is_delimiter_row(document[span]):
                head = start, line.end()
            else:
                written = [document[cell] for cell in cells(text, span)]
                written += [""] * (len(names) - len(written))
                named = {
                    name: written[columns[name]] if name in columns else "" for name in COLUMNS
                }
                rows.append(Row(span, written, named))
            done = line.end()
        tables.append(Table(head, names, rows))
    return tables
