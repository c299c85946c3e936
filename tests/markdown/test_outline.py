"""The quick outline says exactly what markdown-it-py's full block parse says."""

from hypothesis import given
from markdown_it import MarkdownIt

from research_lint.lint.markdown.document import Document
from support.strategies import any_lines, markdown

STOCK = MarkdownIt("commonmark", {"maxNesting": 400}).enable("table").disable("reference")
KINDS = {"heading_open", "hr", "fence", "code_block", "html_block"}


def lines_of(document, span):
    return document.line_number(span[0]), document.line_number(
        document.skip_space_back(span[1], span[0])
    )


@given(any_lines | markdown)
def test_outline_matches_the_stock_parser(text):
    text = f"Start\n\n{text}\n"
    document = Document(text)
    starts = document.line_starts

    def stock(kinds, depth):
        tokens = [t for t in STOCK.parse(text) if t.type in kinds and t.level <= depth]
        return [lines_of(document, (starts[t.map[0]], starts[t.map[1]])) for t in tokens]

    assert [lines_of(document, block.span) for block in document.blocks] == stock(KINDS, 0)
    assert set(stock({"fence", "code_block"}, 60)) <= {
        lines_of(document, span) for span in document.code
    }
