"""Reads what a Markdown template asks of its notes. There is no schema language."""

import re
from collections.abc import Iterator
from itertools import zip_longest
from typing import NamedTuple

from research_lint.lint.conventions.note.model import PlainNote, own_words
from research_lint.lint.conventions.template.fields import fields_of
from research_lint.lint.conventions.template.headings import Sections, name_in
from research_lint.lint.conventions.template.placeholders import (
    Syntax,
    bracketed,
    first_words,
    outermost,
    spelling,
)
from research_lint.lint.core.convention import Model
from research_lint.lint.core.errors import LimitError
from research_lint.lint.core.spans import Span, between, trim
from research_lint.lint.markdown.document import Document
from research_lint.lint.markdown.frontmatter import Field
from research_lint.lint.markdown.inline import code_spans, mask
from research_lint.lint.markdown.outline import Block

MOST_BYTES = 256 * 1024
MOST_SECTIONS = 200

_OPTIONAL = re.compile(
    r"(?i)(?<!not )\boptional\b|\b(?:include|only|remove|delete|omit) (?:this section )?if\b"
    r"|\(if\b|\bif (?:applicable|any|needed)\b|\b(?:remove|delete) this section"
)
_MANDATORY = re.compile(r"(?i)\((?:mandatory|required)\)")
_OPTIONAL_AT_START = re.compile(
    r"(?i)[^\w#]*+(?:optional\b(?! \w)|(?:fill|include) (?:in )?only if)"
)
_OPTIONAL_IN_TEXT = re.compile(
    r"(?i)\b(?:(?:remove|delete|omit|skip) this section|this section"
    r" (?:is optional|only if|(?:should|can|may) be (?:removed|deleted|omitted|left out)))"
)
_COUNTED = re.compile(r"\b(\w++) (?:[0-9]|N\b)")
_ANY_NUMBER = re.compile(r"\w N(?![^\s:：.])")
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
    sections: Sections
    placeholders: frozenset[str]
    """Each in its `spelling`."""
    first_words: set[str]
    """Those of the placeholders."""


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
    spans = _without_tags(document, placeholders_in(PlainNote(document)))
    keys, sections = dict(_keys(document, fields, spans)), _sections(document, spans)
    if not (keys or sections.names or spans):
        raise ValueError("it has no section, placeholder or key to check notes against")
    placeholders = frozenset(spelling(document[span]) for span in spans)
    return Template(name, keys, sections, placeholders, first_words("\n".join(placeholders)))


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


def _without_tags(document: Document, spans: list[Span]) -> list[Span]:
    """A tag is for writers to use, so the template explains it, or shows it in a line of code."""
    text = mask(document.text, document.code)
    tags = {
        tag for code in code_spans(text) for tag in re.findall(r"\[\w++(?=\] |\]`)", document[code])
    }
    for start, end in spans:
        before = text[start : start + 3].isupper() and _TAG_BEFORE.search(
            text, max(start - 40, 0), start
        )
        if before or _TAG_AFTER.match(text, end):
            tags.add(spelling(text[start:end]))
    return [span for span in spans if spelling(document[span]) not in tags]


def _sections(document: Document, placeholders: list[Span]) -> Sections:
    headings = [block for block in document.blocks if block.level and block.text]
    levels = [heading.level for heading in headings]
    level = 2 if 2 in levels else 1 if levels.count(1) > 1 else 3
    own = [heading for heading in headings if heading.level == level]
    if len(own) > MOST_SECTIONS:
        raise LimitError(f"it has more than {MOST_SECTIONS} sections")
    samples = {h for h in own if between(placeholders, *h.span) or _ANY_NUMBER.search(h.text)}
    # Beside `Phase 3: [Title]` or `Phase N`, `Phase 1: Setup` is only an example of a phase.
    series = {word for heading in samples for word in _COUNTED.findall(heading.text)}
    optional = set(_optional_headings(document, headings))
    required = (
        name_in(heading.text)
        for heading in own
        if heading not in samples
        and (
            _MANDATORY.search(heading.text)
            or (heading not in optional and series.isdisjoint(_COUNTED.findall(heading.text)))
        )
    )
    return Sections(required, level, (name_in(heading.text) for heading in headings))


def _optional_headings(document: Document, headings: list[Block]) -> Iterator[Block]:
    """Those that say so themselves, in their text, or in a comment next to them."""
    text = document.text
    visible = mask(text, document.comments, " ")
    for heading, below in zip_longest(headings, headings[1:]):
        end = below.start if below else len(text)
        if (
            _OPTIONAL.search(heading.text)
            or _OPTIONAL_AT_START.match(visible, heading.end, end)
            or _OPTIONAL_IN_TEXT.search(visible, heading.end, end)
        ):
            yield heading
    for above, below in zip_longest([None, *headings], headings):
        start, end = above.end if above else 0, below.start if below else len(text)
        words = trim(visible, start, end)
        has_words = words[0] < words[1]
        for first, last in between(document.comments, start, end):
            if not (document.in_comment(first) and _OPTIONAL.search(text, first, last)):
                continue
            is_under, is_over = (
                not has_words or last <= words[0],
                not has_words or first >= words[1],
            )
            # With no text between two headings, it is about the one that it touches, if only one.
            if above and below and not has_words:
                touches_above, touches_below = first == start + 1, last + 1 == end
                is_under = touches_above or not (touches_below or below.level > above.level)
                is_over = touches_below or not touches_above
            yield from (
                h for h, is_about in ((above, is_under), (below, is_over)) if h and is_about
            )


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
