"""A topic's `_sources.md`: the table of every source that its branches cite."""

import re
from collections.abc import Iterable
from typing import NamedTuple
from urllib.parse import quote

from research_lint.lint.conventions.branch.model import Branch
from research_lint.lint.conventions.branch.urls import is_url, url_identity, urls_in
from research_lint.lint.core.spans import Span
from research_lint.lint.markdown.document import Document
from research_lint.lint.markdown.inline import as_code, code_spans

COLUMNS = ("ID", "Title", "URL", "Type", "Cited By", "Claims Supported")
_TABLE = re.compile(
    r"^ {0,3}\|[ \t*]*ID[ \t*]*\|[ \t*]*Title[ \t*]*\|[ \t*]*URL\b.*(?:\n {0,3}\|.*)*", re.M
)


class Use(NamedTuple):
    """One source in one branch. The texts are ready to stand in a cell."""

    identity: str
    title: str
    url: str
    type: str
    branch: str
    claims: str


def uses_in(branch: Branch, path: str) -> list[Use]:
    """The cited sources of the branch at `path` in its topic, by its own Sources lines."""
    stated = {finding.number: branch.document[finding.claim] for finding in branch.findings}
    name = re.sub(r"[^\w\s./-]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", path.rpartition(".")[0])
    link = f"[{' '.join(name.split())}]({quote(path, errors='surrogateescape')})"
    uses = []
    for source in branch.sources.entries:
        claims = [
            f"{claim}: {_cell(stated[claim.number])}" if claim.kind == "Finding" else str(claim)
            for claim in branch.citations.get(source.number, [])
        ]
        title, url = _cell(source.title), source.url.replace("|", "\\|")
        if is_url(source.url):
            identity, url = url_identity(source.url), f"<{url}>"
        else:
            # Two branches' "local test" need not be the same test.
            identity = source.url or f"{title} {link}"
            url = as_code(url) if url else ""
        if claims:
            uses.append(Use(identity, title, url, _cell(source.type), link, "; ".join(claims)))
    return uses


def _cell(markdown: str) -> str:
    """`markdown` on one line, unable to end its cell or to open HTML."""
    text = " ".join(markdown.split())
    pieces, done = [], 0
    for start, end in [*code_spans(text, 0, len(text)), (len(text), len(text))]:
        pieces += [re.sub(r"(?<!\\)[<`]", r"\\\g<0>", text[done:start]), text[start:end]]
        done = end
    return re.sub(r"\\?\|", r"\\|", "".join(pieces))


def find_table(document: Document) -> Span | None:
    tables = (table.span() for table in _TABLE.finditer(document.text, document.body[0]))
    return next((span for span in tables if not document.in_code(span[0])), None)


def render_table(uses: Iterable[Use], old_table: str) -> tuple[str, list[str]]:
    """The table, and the old rows that it drops.

    Sources keep their IDs, which `_plan.md` cites, and what people wrote in columns of their own.
    """
    by_source: dict[str, list[Use]] = {}
    for use in uses:
        by_source.setdefault(use.identity, []).append(use)
    header, *old_rows = [_split(line) for line in old_table.split("\n")]
    ours = {name.lower() for name in COLUMNS}
    theirs = [n for n, name in enumerate(header) if name and name.strip("*").lower() not in ours]
    rows: dict[int, list[str]] = {}
    dropped, highest = [], 0
    for cells in old_rows:
        cells += [""] * (max(len(header), len(COLUMNS)) - len(cells))
        if not "".join(cells).strip("-: "):
            continue
        digits = re.fullmatch(r"[*\[]*S?([0-9]{1,9})[*\]]*", cells[0])
        number, notes = int(digits[1]) if digits else 0, [cells[n] for n in theirs]
        highest = max(highest, number)
        names = (name for name in _identities(cells) if name in by_source)
        if digits and number not in rows and (identity := next(names, None)):
            rows[number] = _cells(by_source.pop(identity)) + notes
        elif digits and number not in rows and any(notes):
            rows[number] = [*cells[1:3], "", "", "", *notes]
        else:
            dropped.append(_line(cells))
    for number, new in enumerate(by_source.values(), highest + 1):
        rows[number] = _cells(new) + [""] * len(theirs)
    names_row = [*COLUMNS, *(header[n] for n in theirs)]
    lines = [_line([f"S{number}", *cells]) for number, cells in sorted(rows.items())]
    return "\n".join([_line(names_row), "|---" * len(names_row) + "|", *lines]), dropped


def _split(line: str) -> list[str]:
    return [
        cell.strip() for cell in re.split(r"(?<!\\)\|", line.strip().removesuffix("|"))[1:]
    ] or [""]


def _line(cells: list[str]) -> str:
    return f"| {' | '.join(cells)} |"


def _identities(cells: list[str]) -> list[str]:
    """What an old row's source may be known by: its URL, its path, or its title and branch."""
    _, title, url, _, cited_by, *_ = cells
    return [*sorted(urls_in(url)), url.strip("` ").replace("\\|", "|"), f"{title} {cited_by}"]


def _cells(uses: list[Use]) -> list[str]:
    branches = dict.fromkeys(use.branch for use in uses)
    types = dict.fromkeys(use.type for use in uses)
    claims = dict.fromkeys(
        use.claims if len(branches) == 1 else f"{use.branch} {use.claims}" for use in uses
    )
    return [uses[0].title, uses[0].url, ", ".join(types), ", ".join(branches), "; ".join(claims)]
