"""The context is one unbroken table with the columns `#` and `Source`.

The logger reads rows only from that table, and loses any other when it rewrites the file. An empty
table may be its header row alone.

Fix: safe. None where a cell would go.

Bad:

```markdown
| 1 | `https://example.com/oauth` |

| 2 | `docs/login.md` |
```

Good:

```markdown
| 1 | `https://example.com/oauth` |
| 2 | `docs/login.md` |
```
"""

from collections.abc import Iterator
from itertools import chain

from research_lint.lint.conventions.log.model import (
    EMPTY_TABLE,
    TABLE_DELIMITER,
    TABLE_HEADER,
    Log,
    Row,
    context_row,
)
from research_lint.lint.core.messages import plural, shown
from research_lint.lint.core.rule import Edit, Fix, Problem, insert, replace

_ROW_FORM = "| <n> | `<url or path>` |"


def check(log: Log) -> Iterator[Problem]:
    table = [row for row in log.head.rows if row.place != "after separator"]
    if not table:
        yield from _no_table(log)
        return
    headers = [row for row in log.head.rows if row.kind == "header"]
    shape = list(_wrong_shape(log, table, headers))
    yield from shape
    if not shape and table[0].kind != "header":
        lines = TABLE_HEADER if table[0].kind == "delimiter" else EMPTY_TABLE
        message = f"the table has no header: expected `{TABLE_HEADER}`"
        yield Problem(table[0].span, message, insert(table[0].span[0], f"{lines}\n"), "header")
    elif not shape and log.rows and not any(row.kind == "delimiter" for row in table):
        message = f"rows need `{TABLE_DELIMITER}` under the header"
        yield Problem(table[0].span, message, insert(table[0].span[1], f"\n{TABLE_DELIMITER}"))
    # A row that fits a wrong header has no fault of its own.
    widths = {2, *(len(row.cells) for row in [table[0], *headers] if shape)}
    for problem in chain(_wrong_widths(log, table, widths), _displaced_rows(log)):
        yield problem._replace(fix=None) if shape else problem


def _wrong_shape(log: Log, table: list[Row], headers: list[Row]) -> Iterator[Problem]:
    """The faults of the table as a whole. While it has one, no row is fixed."""
    for row in table:
        if len(row.cells) == 1 and log.document.text.startswith("\n--", row.span[1]):
            # A second cell would turn that line into a rule, and change what follows it.
            yield Problem(row.span, f"a table of one column: expected `{TABLE_HEADER}`")
            return
    for header in headers[1:]:
        yield Problem(header.span, "a second table: expected all rows in the first one")
    names = [log.document[cell].strip("*_") for cell in table[0].cells]
    if table[0].kind == "header" and names != ["#", "Source"]:
        yield _wrong_columns(log, table[0])


def _wrong_widths(log: Log, table: list[Row], widths: set[int]) -> Iterator[Problem]:
    for number, row in enumerate(log.rows, 1):
        if len(row.cells) not in widths:
            message = f"{plural(len(row.cells), 'cell')} in a row: expected {_ROW_FORM}"
            yield Problem(row.span, message, _two_cells(log, row, number))
    for row in table:
        if row.kind == "delimiter" and len(row.cells) not in widths:
            message = f"{plural(len(row.cells), 'cell')} in a row: expected `{TABLE_DELIMITER}`"
            yield Problem(row.span, message, replace(row.span, TABLE_DELIMITER))


def _no_table(log: Log) -> Iterator[Problem]:
    document, context, listed = log.document, log.head.part("context"), log.head.listed
    if listed:
        lines = document.line_at(listed[0][0])[0], listed[-1][1]
        items = [document[item] for item in listed]
        rows = [context_row(number, item) for number, item in enumerate(items, 1)]
        only_items = len(document[lines].split("\n")) == len(items) and "|" not in document[lines]
        fix = replace(lines, "\n".join([EMPTY_TABLE, *rows])) if only_items else None
        yield Problem(listed[0], f"a list where the table belongs: expected `{TABLE_HEADER}`", fix)
    elif context:
        fix = Fix((document.new_block(document.after_line(context.span[1]), EMPTY_TABLE),))
        message = f"no context table: expected `{TABLE_HEADER}`"
        yield Problem(context.span, message, None if log.has_stray_sources else fix, "table")


def _wrong_columns(log: Log, header: Row) -> Problem:
    names = [log.document[cell] for cell in header.cells]
    is_numbered = all(
        not row.cells or not log.document[row.cells[0]].strip("0123456789.") for row in log.rows
    )
    fits = len(names) == 1 or (len(names) == 2 and is_numbered)
    message = f"expected the columns `{TABLE_HEADER}`, found {shown(log.document[header.span])}"
    return Problem(header.span, message, replace(header.span, TABLE_HEADER) if fits else None)


def _two_cells(log: Log, row: Row, number: int) -> Fix | None:
    cells = [text for cell in row.cells if (text := log.document[cell])]
    if cells and cells[0].isdigit():
        return replace(row.span, f"| {cells[0]} | {cells[1]} |") if len(cells) == 2 else None
    return replace(row.span, context_row(number, cells[0])) if len(cells) == 1 else None


def _displaced_rows(log: Log) -> Iterator[Problem]:
    document, rows = log.document, log.head.rows
    displaced = [row for row in rows if row.place != "table"]
    in_place = [row for row in rows if row.place == "table"]
    if not displaced or not in_place:
        return
    table_end = in_place[-1].span[1]
    edits = [Edit((table_end, table_end), "".join(f"\n{document[row.span]}" for row in displaced))]
    for row in displaced:
        start = document.line_at(row.span[0])[0]
        edits.append(Edit((document.line_at(document.skip_space_back(start))[1], row.span[1]), ""))
    # Among stray text, a line of cells may belong to that text.
    fix = None if log.head.stray else Fix(tuple(edits))
    previous = in_place[-1]
    in_second_table = False
    for row in displaced:
        adjoins = previous.span[1] + 1 == row.span[0]
        in_second_table = row.kind == "header" or (in_second_table and adjoins)
        if in_second_table:
            pass  # Its header is reported.
        elif row.place == "after separator":
            yield Problem(
                row.span, "a context row after a separator: expected it in the table", fix
            )
        elif not adjoins:
            yield Problem(
                row.span, "this row is cut off from the table: expected no line between", fix
            )
        previous = row
