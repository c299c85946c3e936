"""Code spans, comments and cells are those that markdown-it-py's own inline parse finds."""

import re

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from research_lint.lint.markdown.document import Document
from research_lint.lint.markdown.inline import code_spans, mask
from research_lint.lint.markdown.tables import cells, escape_pipes

STOCK = MarkdownIt("commonmark").enable("table").disable("reference")

_pieces = st.lists(
    st.sampled_from(["`", "`", "``", "W", "W", " ", "\\", "`W`", "<!--", "-->", "<!-- W -->"]),
    max_size=5,
).map("".join)
_lines = st.one_of(
    st.tuples(
        st.sampled_from(["W", "W", "# ", "- W", "  W", "> W", "1. W", "2. W", "    "]), _pieces
    ).map("".join),
    st.sampled_from(["", "---", "```\nW `\n```", "~~~\n`W`\n~~~", "- ```\n  `\n  ```"]),
    st.tuples(_pieces, _pieces).map(lambda two: "\n| W | W |\n|-|-|\n| {} | {} |\n".format(*two)),
)


def _numbered(lines):
    """Each word is unique, so that the words in a span say where it is."""
    numbers = iter(range(1000))
    return re.sub("W", lambda _: f"w{next(numbers)}w", "\n".join(lines))


def _words(texts):
    return [re.findall(r"w\d+w", text) for text in texts]


@settings(max_examples=600)
@given(st.lists(_lines, max_size=6).map(_numbered))
@example("w0w `a\n```\ncode\n```\nw1w` b")
@example("w0w \\``w1w` \\\\`w2w` `w3w\\`")
def test_code_spans_and_comments_match_the_stock_parser(text):
    tokens = STOCK.parse(text)
    inline = [child for token in tokens for child in token.children or ()]
    if any(token.type == "html_block" for token in tokens):
        return  # The stock parser doesn't look inside these.
    document = Document(text)
    found = [span for span in code_spans(text) if not document.in_code(span[0])]
    assert _words(document[span] for span in found) == _words(
        token.content for token in inline if token.type == "code_inline"
    )
    assert _words(document[span] for span in document.comments) == _words(
        token.content for token in inline if token.type == "html_inline"
    )


@pytest.mark.parametrize("text", ["a `b\n```\nc\n```\nd `e`", "- ```\n  `\n  ```\n    ` `` e ``"])
def test_a_masked_code_block_still_ends_a_code_span(text):
    masked = mask(text, Document(text).code)
    assert [text[a:b].strip("` ") for a, b in code_spans(masked)] == ["e"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("<!-- a\n\n# b -->\nc", ["<!-- a\n\n# b -->"]),
        ("- <!-- a\n\n  b -->", ["<!-- a\n\n  b -->"]),
        ("<div>\n<!-- a -->\n</div>", ["<!-- a -->"]),
        ("---\n# <!-- a -->\nkey: value\n---\n", ["<!-- a -->"]),
        ("a <!-- b\n\nc -->", []),
        ("`` <!-- a --> ``\n\n    <!-- b -->", []),
        ("<!-- never closed", []),
    ],
)
def test_comments(text, expected):
    document = Document(text)
    assert [document[span] for span in document.comments] == expected


@pytest.mark.parametrize(
    ("row", "expected"),
    [
        ("| a | b |", ["a", "b"]),
        ("  a|b  ", ["a", "b"]),
        ("| a | | b | c", ["a", "", "b", "c"]),
        (r"| `a\|b` | c\|", [r"`a\|b`", r"c\|"]),
        ("| `a|b` | c` |", ["`a|b`", "c`"]),
    ],
)
def test_cells(row, expected):
    text = f"Before\n{row}\nAfter"
    assert [text[a:b] for a, b in cells(text, (7, 7 + len(row)))] == expected


@given(st.lists(st.text("a|\\ ", max_size=5), min_size=2, max_size=2))
def test_escaped_cells_match_the_stock_parser(texts):
    row = f"| {' | '.join(map(escape_pipes, texts))} |"
    rendered = [token.content for token in STOCK.parse(f"{row}\n|-|-|") if token.type == "inline"]
    assert [row[a:b].replace("\\|", "|") for a, b in cells(row, (0, len(row)))] == rendered
