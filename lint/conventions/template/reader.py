"""Reads what a Markdown template asks of its notes. There is no schema language."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from research_lint.lint.conventions.note.model import PlainNote, own_words
from research_lint.lint.conventions.template.fields import fields_of
from research_lint.lint.conventions.template.headings import name_in
from research_lint.lint.conventions.template.placeholders import (
    Syntax,
    bracketed,
    outermost,
    spelling,
)
from research_lint.lint.core.convention import Model
from research_lint.lint.core.errors import LimitError
from research_lint.lint.core.spans import Span, between
from research_lint.lint.markdown.document import Document
from research_lint.lint.markdown.frontmatter import Field
from research_lint.lint.markdown.inline import mask
from research_lint.lint.markdown.outline import Block

MOST_BYTES = 256 * 1024
MOST_SECTIONS = 200

_OPTIONAL = re.compile(
    r"(?i)(?<!not )\boptional\b|\b(?:include|only|remove|delete|omit) (?:this section )?if\b"
    r"|\bif (?:applicable|any|needed)\b"
)
_MANDATORY = re.compile(r"(?i)\((?:mandatory|required)\)")
_OPTIONAL_TEXT = re.compile(
    r"(?i)[\W_]*+(?:optional\b(?! \w)|(?:fill|include) (?:in )?only if)"
    r"|.*this section (?:is optional|if\b|only if\b)"
)
# The template speaks of a tag that writers may add: "No [NEEDS CLARIFICATION] markers remain".
_TAG_BEFORE = re.compile(r"(?i)\b(?:use|mark(?:ed)?(?: \w+)? (?:with|as)):? \Z")
_TAG_AFTER = re.compile(r" (?:marker|tag|label)s?\b")


class Key(NamedTuple):
    is_required: bool
    choices: tuple[str, ...]
    """Empty if any value will do."""


class Template(NamedTuple):
    name: str
    """As the setting gives it."""
    keys: dict[str, Key]
    level: int
    """That of its sections' headings."""
    sections: list[str]
    """The names of the required ones, in order."""
    other_headings: list[str]
    placeholders: frozenset[str]
    """Each in its `spelling`."""


def read_template(data: bytes, name: str) -> Template:
    """Raises ValueError or LimitError, with the reason."""
    if len(data) > MOST_BYTES:
        raise LimitError(f"it is larger than {MOST_BYTES >> 10} KiB")
    try:
        document = Document(data.decode())
    except UnicodeDecodeError as error:
        raise ValueError("it is not UTF-8") from error
    if document.merge_marker():
        raise ValueError("it has unresolved merge markers")
    fields = fields_of(document)
    spans = [s for s in placeholders_in(PlainNote(document)) if not _is_tag(document, s)]
    headings = [block for block in document.blocks if block.level]
    level = _section_level(headings)
    optional = _optional_headings(document)
    required = [
        heading
        for heading in headings
        if heading.level == level
        and (heading not in optional or _MANDATORY.search(heading.text))
        and not between(spans, *heading.span)
    ]
    if len(required) > MOST_SECTIONS:
        raise LimitError(f"it has more than {MOST_SECTIONS} sections")
    sections = [*dict.fromkeys(name_in(heading.text) for heading in required if heading.text)]
    others = {name_in(heading.text) for heading in headings}.difference(sections)
    keys = dict(_keys(document, fields, spans))
    if not (keys or sections or spans):
        raise ValueError("it has no section, placeholder or key to check notes against")
    placeholders = frozenset(spelling(document[span]) for span in spans)
    return Template(name, keys, level, sections, sorted(others), placeholders)


def placeholders_in(model: Model, only: frozenset[str] | None = None) -> list[Span]:
    """Those in the frontmatter's values and in the body. With `only`, those of these spellings."""
    document = model.document
    visible = mask(own_words(model), document.comments)
    try:
        values = [field.span for field in fields_of(document).values() if not _is_list(field)]
    except LimitError:
        values = [document.frontmatter or (0, 0)]
    spans = [span for part in (*values, document.body) for span in bracketed(visible, *part)]
    if only is not None:
        spans = [span for span in spans if spelling(document[span]) in only]
    return list(outermost([*filter(Syntax(visible).is_placeholder, spans)])) if spans else []


def _is_list(field: Field) -> bool:
    """`tags: [adr, api]` is an example, and `date: [DATE]` a placeholder."""
    is_plural = field.key.endswith("s") and field.key != "status"
    return (
        is_plural
        and re.fullmatch(r"\[[^\s|]++(?:(?<=,) [^\s|]++)*+(?<=\])", field.value) is not None
    )


def _is_tag(document: Document, span: Span) -> bool:
    text, (start, end) = document.text, span
    is_introduced = text[start : start + 3].isupper() and _TAG_BEFORE.search(
        text, max(start - 40, 0), start
    )
    return bool(is_introduced or _TAG_AFTER.match(text, end))


def _section_level(headings: list[Block]) -> int:
    """2, unless the template has no such heading and uses another level for its sections."""
    levels = [heading.level for heading in headings]
    return 2 if 2 in levels else 1 if levels.count(1) > 1 else 3


def _optional_headings(document: Document) -> set[Block]:
    """Those that say so themselves, in a comment next to them, or in their first line of text."""
    text, blocks, found = document.text, document.blocks, set()

    def gap(first: int, second: int) -> float:
        """The line breaks between two blocks, if nothing else is."""
        if first < 0 or second == len(blocks):
            return float("inf")
        space = text[blocks[first].end : blocks[second].start]
        return float("inf") if space.strip() else space.count("\n")

    for at, block in enumerate(blocks):
        if block.level:
            first_line = document.line_at(document.skip_comments(block.end))
            is_text = not text.startswith("#", first_line[0])
            if _OPTIONAL.search(block.text) or (
                is_text and _OPTIONAL_TEXT.match(text, *first_line)
            ):
                found.add(block)
        elif block.kind == "comment" and _OPTIONAL.search(document[block.span]):
            # Between two headings it is about the nearer one, or else about the one below.
            sides = (gap(at, at + 1), at + 1), (gap(at - 1, at), at - 1)
            near = [(size, -to) for size, to in sides if size < float("inf") and blocks[to].level]
            found.update(blocks[-to] for _, to in sorted(near)[:1])
    return found


def _keys(
    document: Document, fields: dict[str, Field], spans: list[Span]
) -> Iterator[tuple[str, Key]]:
    """A comment line that says "optional" covers the keys below it, up to the next comment."""
    is_optional, done = False, 0
    for field in sorted(fields.values(), key=lambda field: field.key_span):
        for comment in re.findall(r"(?m)(?:^#.*\n)+", document.text[done : field.key_span[0]]):
            is_optional = bool(_OPTIONAL.search(comment))
        done = field.span[1]
        says_optional = _OPTIONAL.search(document.text, field.span[0], document.line_at(done)[1])
        options = _options(field.value)
        if options or between(spans, *field.span):
            is_open = any(re.fullmatch(r"…|\.\.\.|etc\.?|[{<\[].*", option) for option in options)
            yield field.key, Key(not (is_optional or says_optional), () if is_open else options)


def _options(value: str) -> tuple[str, ...]:
    bare = " ".join(value.split())
    if re.match(r"[{<\[][^}>\]|]*+\|", bare):
        bare = bare[1:-1] if bare[-1] in "}>]" else bare[1:]
    options = tuple(option.strip(" \"'") for option in bare.split("|"))
    return options if len(options) > 1 and all(options) else ()
