"""Long texts are parsed piece by piece, which must give what the stock parser gives."""

from hypothesis import given
from markdown_it import MarkdownIt

from research_lint.lint import api
from research_lint.lint.core import limits
from research_lint.lint.markdown.outline import pieces
from support.strategies import any_lines, markdown

STOCK = MarkdownIt("commonmark", {"maxNesting": 400}).enable("table")
NOTE = ".research/init/summary.md"


def contents(text):
    return [(t.type, t.content.strip()) for t in STOCK.parse(text) if t.content.strip()]


@given(any_lines | markdown)
def test_the_pieces_hold_the_same_blocks(text):
    assert [found for a, b in pieces(text, 1) for found in contents(text[a:b])] == contents(text)


def rules_broken(text):
    return [(v.rule, v.message) for v in api.check_text(text, NOTE, select="N,E").violations]


def test_a_long_note_is_checked_to_its_end():
    text = "[a][far]\n\n" + "Some words.\n\n" * 30_000 + "[far]: gone.md\n"
    assert rules_broken(text) == [("N3", "`gone.md` doesn't exist")]


def test_a_block_past_the_limit_is_refused():
    ((rule, message),) = rules_broken("[a](gone.md) " + "word " * limits.BLOCK_CHARACTERS)
    assert (rule, "longer than 300,000 characters" in message) == ("E1", True)


def test_too_many_violations_are_refused(monkeypatch):
    monkeypatch.setattr(limits, "VIOLATIONS", 3)
    assert rules_broken("[a](gone.md) " * 4)[0][0] == "E1"
    assert rules_broken("<a href=gone.md> " * 4) == [
        ("E1", "more than 3 violations, such as N3: split the file")
    ]
