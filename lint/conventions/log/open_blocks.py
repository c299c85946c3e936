"""Finds a code fence or HTML block that an entry left open, and that so swallows later entries."""

import re

from research_lint.lint.conventions.log import labels
from research_lint.lint.conventions.log.model import VERBATIM_FENCE, Entry, Hidden
from research_lint.lint.markdown.document import Document
from research_lint.lint.markdown.outline import Block

_HEADING_IN_CODE = rf"\n {{0,3}}#{{1,6}}[ \t]+[*_]*{labels.MARKER}.*"
# The logger's own fence, or one whose text starts with the entry. An open one has its code first.
_FENCED_ON_PURPOSE = (
    rf"(?:`+|~+)(?:{VERBATIM_FENCE}\n|.*\n\s*+(?:---\s+)?#+[ \t]+[*_]*{labels.MARKER})"
)


def find_hidden(document: Document, entries: list[Entry], start: int, end: int) -> Hidden | None:
    """The first block that was left open: to the file's end, or until a later answer closed it."""
    visible = {entry.number for entry in entries}
    for block in document.blocks:
        if block.kind not in ("fence", "html", "comment") or not start <= block.start < end:
            continue
        swallowed = _first_entry_in(document, block)
        if not block.closed:
            return Hidden(block, swallowed)
        if swallowed is not None:
            owner = Entry.index_at(entries, block.start)
            is_next = owner >= 0 and 1 < swallowed == entries[owner].number + 1
            is_lost = is_next and swallowed not in visible and swallows(document, block, swallowed)
            if is_lost or _holds_own_opener(document, block):
                return Hidden(block, swallowed)
    return None


def swallows(document: Document, block: Block, number: int) -> bool:
    """Whether the first entry in `block` has this number, and may be there by accident."""
    is_on_purpose = re.compile(_FENCED_ON_PURPOSE).match(document.text, block.start)
    return not is_on_purpose and _first_entry_in(document, block) == number


def _first_entry_in(document: Document, block: Block) -> int | None:
    if document.text.find("#", block.start, block.end) >= 0:
        for heading in re.compile(_HEADING_IN_CODE).finditer(document.text, block.start, block.end):
            if labels.prompt_label(document, heading.end()):
                return int(heading["digits"])
    return None


def _holds_own_opener(document: Document, block: Block) -> bool:
    opener = rf"\n {{0,3}}{block.text}[ \t]*[^\s`~]"
    return block.kind == "fence" and re.search(opener, document[block.span]) is not None
