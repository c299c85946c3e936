"""The text of a new log, entry or context row, and where it goes."""

from research_lint.lint.conventions.log import model
from research_lint.lint.conventions.log.model import SEPARATOR, Log, source_cell
from research_lint.lint.conventions.log.reader import read_log
from research_lint.lint.conventions.log.submission import Exchange, without_blank_ends
from research_lint.lint.core.errors import UsageError
from research_lint.lint.core.rule import Edit
from research_lint.lint.markdown.document import Document, normalise
from research_lint.lint.markdown.inline import longest_backtick_run


def new_log(file_name: str, previous_content: str = "") -> str:
    parts = [
        model.title_line(file_name),
        model.CONTEXT_HEADING,
        model.EMPTY_TABLE,
        SEPARATOR,
        model.QA_HEADING,
    ]
    if not previous_content.strip():
        return "\n\n".join(parts) + "\n"
    head = "\n\n".join([*parts, model.PREVIOUS_HEADING, ""])
    bom = "\ufeff" if previous_content.startswith("\ufeff") else ""
    line_end = "\r\n" if "\r\n" in previous_content else "\n"
    return bom + head.replace("\n", line_end) + previous_content.removeprefix(bom)


def _entry(number: int, prompt: str, answer: str) -> str:
    return "\n\n".join(
        [model.entry_heading(number), "**Prompt:**", prompt, "**Answer:**", answer, SEPARATOR]
    )


def as_stored(exchange: Exchange, number: int) -> Exchange:
    """Each text as it is, or inside a longer fence where it would read as the log's structure."""
    prompt, answer = exchange
    return Exchange(
        prompt if _reads_back(Exchange(prompt, "answer"), number) else _fenced(prompt),
        answer if _reads_back(Exchange("prompt", answer), number) else _fenced(answer),
    )


def _fenced(text: str) -> str:
    fence = "`" * max(longest_backtick_run(text) + 1, 4)
    return f"{fence}{model.VERBATIM_FENCE}\n{text}\n{fence}"


def _reads_back(exchange: Exchange, number: int) -> bool:
    log = read_log(
        Document(new_log("trial.md") + "\n" + _entry(number, *exchange) + "\n"), "trial.md"
    )
    # A later entry could supply the other half of a merge conflict.
    has_marker = any(
        f"\n{sign * 7}" in f"\n{normalise(text)}" for text in exchange for sign in "<>"
    )
    return (
        len(log.entries) == 1
        and not (log.hidden or log.rows or log.previous_content or has_marker)
        and ends_with(log, exchange)
    )


def ends_with(log: Log, exchange: Exchange) -> bool:
    """Whether the log's last entry reads as exactly `exchange`."""
    spans = (log.entries[-1].prompt, log.entries[-1].answer) if log.entries else ()
    read = [without_blank_ends(log.document[span]) for span in spans]
    return read == [normalise(f"\n{text}")[1:] for text in exchange]


def next_number(log: Log) -> int:
    return log.entries[-1].number + 1 if log.entries else 1


def entry_edit(log: Log, stored: Exchange) -> Edit:
    document, lines = log.document, _entry(next_number(log), *stored)
    offset = (
        document.line_at(log.previous_content[0])[0] if log.previous_content else document.body[1]
    )
    last_part = log.head.parts[-2:]
    if log.entries and not log.last_separator:
        lines = f"{SEPARATOR}\n\n{lines}"
    elif not log.entries and [part.kind for part in last_part] == ["qa", "separator"]:
        # The rule under an empty Q&A becomes the new entry's.
        offset, lines = last_part[1].span[0], lines.removesuffix(f"\n\n{SEPARATOR}")
    return document.new_block(offset, lines)


def row_edit(log: Log, source: str) -> tuple[Edit, int]:
    """The edit that adds a context row, and the row's number."""
    table = [row for row in log.head.rows if row.place != "after separator"]
    if not table:
        raise UsageError("it has no context table. `research-lint --fix` adds one")
    number = len(log.rows) + 1
    if (
        log.rows
        and (last := log.document[log.rows[-1].cells[0]] if log.rows[-1].cells else "").isdecimal()
    ):
        number = max(number, int(last[:9]) + 1)
    lines = [model.TABLE_DELIMITER] if table[-1].kind == "header" else []
    lines.append(model.context_row(number, source_cell(source)))
    end = table[-1].span[1]
    return Edit((end, end), "".join(f"\n{line}" for line in lines)), number
