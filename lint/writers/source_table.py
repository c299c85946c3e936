"""Brings the table in `_sources.md` up to date, and keeps what people wrote in it."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple
from urllib.parse import quote, unquote

from research_lint.lint.conventions.branch.index import (
    COLUMNS,
    LINK,
    Row,
    Table,
    read_tables,
    verification_sections,
)
from research_lint.lint.conventions.branch.model import Branch
from research_lint.lint.conventions.branch.template import SOURCE_TYPES
from research_lint.lint.conventions.branch.urls import is_url, url_identity, urls_in
from research_lint.lint.core.rule import Edit
from research_lint.lint.markdown.document import Document
from research_lint.lint.markdown.inline import as_code, code_spans
from research_lint.lint.markdown.tables import escape_pipes

_TYPE = rf"\b(?:{'|'.join(SOURCE_TYPES)})\b"
_REFERENCE = (
    rf"{LINK}|{_TYPE}|Position [A-Z]"
    r"|\b(?:Finding|Branch|Conflict)(?: [0-9]++(?:\.[0-9]+)*+)?(?: deep)?"
)
# All that this command or the synthesizer writes in the last three columns, apart from links.
_GENERATED = (
    rf"(?:[\s,;–.-]|[0-9]{{1,3}}\b|\(Position [A-Z]\)|{_TYPE}|\b(?:[Ff]indings?|[Cc]onflicts?"
    r"|Positions?|Branch(?:es)?|in|and|deep|[A-Z][0-9]*+)\b)*+"
)
_EARLIER = "(was: "


class Use(NamedTuple):
    """One source in one branch file. The texts are escaped for a table cell."""

    identity: str
    """Empty for a source with neither a URL nor a path."""
    title: str
    url: str
    type: str
    path: str
    """The branch file, relative to the topic."""
    claims: str
    statements: tuple[str, ...]
    """The cited findings' headings, which tables written by version 0.1 repeat in full."""


class Update(NamedTuple):
    edits: list[Edit]
    remarks: list[str]
    """A line for each thing that was replaced, or that the user should look at."""
    sources: int


def uses_in(branch: Branch, path: str) -> list[Use]:
    """The sources that the findings and conflicts cite. `path` is relative to the topic."""
    stated = {finding.number: _cell(branch.document[finding.claim]) for finding in branch.findings}
    uses = []
    for source in branch.sources.entries:
        if not (claims := branch.citations.get(source.number)):
            continue
        identity, url = source.url, escape_pipes(source.url)
        if is_url(source.url):
            identity, url = url_identity(source.url), f"<{url}>"
        elif url:
            url = as_code(url)
        statements = tuple(stated[claim.number] for claim in claims if claim.kind == "Finding")
        title, kind, listed = _cell(source.title), _cell(source.type), ", ".join(map(str, claims))
        uses.append(Use(identity, title, url, kind, path, listed, statements))
    return uses


def _cell(markdown: str) -> str:
    """`markdown` on one line, unable to end its cell or to open HTML."""
    text = " ".join(markdown.split())
    pieces, done = [], 0
    for start, end in [*code_spans(text), (len(text), len(text))]:
        pieces += [re.sub(r"(?<!\\)[<`]", r"\\\g<0>", text[done:start]), text[start:end]]
        done = end
    return escape_pipes("".join(pieces))


def update(
    document: Document, uses: Iterable[Use], is_left_out: Callable[[str], bool] = lambda path: False
) -> Update:
    """The edits that make the tables list `uses`. Rows that need no change keep their bytes.

    No row is deleted: once its source is gone, nothing tells a person's title from a copied one.
    `is_left_out` tells which of the topic's files weren't read. Their rows are left alone.
    """
    sources = _Sources(uses)
    tables = read_tables(document)
    edits, remarks, listed = [], [], set()
    for table in tables:
        added = _missing_columns(table)
        if added:
            edits.append(Edit(table.head, _head([*table.names, *added])))
        for row in table.rows:
            listed.add(key := sources.key_of(row))
            if not row.is_clear:
                remarks.append(f"Skipped a row with a pipe between backticks: {document[row.span]}")
                continue
            named = row.named
            if any(row.cells) and not any(map(is_left_out, row.cited_by)):
                named = sources.refreshed(row, key)
                remarks += _remarks(row, named, is_cited=key is not None)
            if (written := _in_order(table, row.cells, named)) != row.cells:
                edits.append(Edit(row.span, _line(written)))
    ids = (re.search("[0-9]{1,9}", row.named["ID"]) for table in tables for row in table.rows)
    first = max((int(digits[0]) for digits in ids if digits), default=0) + 1
    table = tables[-1] if tables else Table((0, 0), list(COLUMNS), [])
    lines = "".join(
        "\n" + _line(_in_order(table, [""] * len(table.names), sources.row(key) | {"ID": str(id)}))
        for id, key in enumerate((key for key in sources.uses if key not in listed), first)
    )
    if not tables:
        later = verification_sections(document)
        at = later[0][0] if later else len(document.text)
        edits.append(document.new_block(at, _head(table.names) + lines))
    elif lines:
        end = table.rows[-1].span[1] if table.rows else table.head[1]
        edits.append(Edit((end, end), lines))
    return Update(edits, remarks, len(sources.uses))


class _Sources:
    """The uses, grouped by source."""

    def __init__(self, uses: Iterable[Use]) -> None:
        self.uses: dict[str, list[Use]] = {}
        self._without_address: dict[tuple[str, str], str] = {}
        for use in uses:
            # Two branch files' "local test" need not be the same test.
            key = use.identity or f"{use.title}\n{use.path}"
            self.uses.setdefault(key, []).append(use)
            if not use.identity:
                self._without_address[use.path, use.title] = key
                self._without_address.setdefault((use.path, use.claims), key)
        labels = {use.path: _label(use.path) for group in self.uses.values() for use in group}
        counts = Counter(labels.values())
        self._labels = {
            path: label for path, label in labels.items() if label and counts[label] < 2
        }

    def key_of(self, row: Row) -> str | None:
        """The source that a row is about. One without an address goes by its title or claims."""
        path = row.named["URL"].strip("` ").replace("\\|", "|")
        if key := next((key for key in (*row.urls, path) if key in self.uses), None):
            return key
        title = row.named["Title"]
        names = title, title.rpartition(" (")[0], row.named["Claims Supported"]
        paths = () if urls_in(row.named["URL"]) else row.cited_by
        keys = (self._without_address.get((path, name)) for name in names for path in paths)
        return next(filter(None, keys), None)

    def row(self, key: str) -> dict[str, str]:
        uses = self.uses[key]
        claims: dict[str, dict[str, None]] = {}
        for use in uses:
            claims.setdefault(use.path, {}).update(dict.fromkeys(use.claims.split(", ")))
        links = {path: _link(path, self._labels.get(path)) for path in claims}
        return {
            "Title": uses[0].title,
            "URL": uses[0].url,
            "Type": ", ".join(dict.fromkeys(use.type for use in uses)),
            "Cited By": ", ".join(links.values()),
            "Claims Supported": "; ".join(
                ", ".join(listed)
                + (f" in {self._labels.get(path, links[path])}" if len(claims) > 1 else "")
                for path, listed in claims.items()
            ),
        }

    def refreshed(self, row: Row, key: str | None) -> dict[str, str]:
        """The row's cells, up to date. Its ID, title and URL stay as they were written."""
        old, new = row.named.copy(), self.row(key) if key else {"Type": row.named["Type"]}
        if "Finding" in (claims := old["Claims Supported"]) and key:
            known = {statement for use in self.uses[key] for statement in use.statements}
            old["Claims Supported"] = re.sub(
                r"(?<=[0-9]): (.*?)(?=; (?:Finding|Conflict|\[)|\Z)",
                lambda said: "" if said[1] in known else said[0],
                claims,
            )
        return {
            name: _merged(cell, new.get(name, ""))
            if name in COLUMNS[3:]
            else cell or new.get(name, "")
            for name, cell in old.items()
        }


def _label(path: str) -> str | None:
    """`Branch 2` for `02-x.md`, `Branch 2 deep` for `02-x--deep.md`, `Branch 2.1` in a folder."""
    parts = path.removesuffix("/README.md").split("/")
    numbers = [int(number[0]) for part in parts if (number := re.match("[0-9]{1,9}(?=-)", part))]
    if len(numbers) < len(parts):
        return None
    return f"Branch {'.'.join(map(str, numbers))}{' deep' if '--deep' in parts[-1] else ''}"


def _link(path: str, label: str | None = None) -> str:
    name = re.sub(r"[^\w\s./-]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", path.rpartition(".")[0])
    return f"[{label or ' '.join(name.split())}]({quote(path, errors='surrogateescape')})"


def _references(cell: str) -> list[str]:
    return [found["path"] or found[0] for found in re.finditer(_REFERENCE, cell)]


def is_generated(cell: str) -> bool:
    """Whether the cell has only types, findings and branch files, and no words of a person's."""

    def label_if_chosen(link: re.Match[str]) -> str:
        return "" if link[0] == _link(unquote(link["path"])) else link["label"]

    return re.fullmatch(_GENERATED, re.sub(LINK, label_if_chosen, cell)) is not None


def _merged(old: str, new: str) -> str:
    """`new`, with whatever a person wrote in `old`.

    A remark may be about one of the references in its cell, so the old cell is kept whole.
    """
    current, marker, earlier = old.partition(_EARLIER)
    if new in (old, current.strip()) or (new and _references(current) == _references(new) != []):
        return old
    if is_generated(current):
        return f"{new} {marker}{earlier}".strip()
    return f"{new} {_EARLIER}{old})".strip() if new or _references(current) else old


def _remarks(row: Row, named: dict[str, str], *, is_cited: bool) -> Iterator[str]:
    name = f"row {row.named['ID']}" if row.named["ID"] else f"the row of {row.named['Title']}"
    if not is_cited:
        yield f"Kept {name}, which matches no cited source. Delete it if you don't need it"
    for column in COLUMNS[3:]:
        old, new = row.named[column], named[column]
        lost = set(_references(old)) - set(_references(new)) - set(_references(named["Cited By"]))
        if lost or not (_references(old) or old in new):
            yield f"Changed {column} in {name}, which was: {old}"


def _missing_columns(table: Table) -> list[str]:
    present = {name.strip("*").lower() for name in table.names}
    return [name for name in COLUMNS[1:] if name.lower() not in present]


def _in_order(table: Table, written: list[str], named: dict[str, str]) -> list[str]:
    """A row's cells in the table's order of columns, with the missing columns added."""
    ours = {name.lower(): cell for name, cell in named.items()}
    keys = ["id", *(name.strip("*").lower() for name in table.names[1:])]
    own = [ours.pop(key, cell) for key, cell in zip(keys, written, strict=False)]
    return [*own, *(named[name] for name in _missing_columns(table)), *written[len(keys) :]]


def _head(names: list[str]) -> str:
    return f"{_line(names)}\n{'|---' * len(names)}|"


def _line(written: list[str]) -> str:
    return f"| {' | '.join(written)} |"
