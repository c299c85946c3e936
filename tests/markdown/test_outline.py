"""The quick outline says exactly what markdown-it-py's full block parse says."""

import subprocess
import sys

from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from research_lint.lint.markdown.document import Document
from support import BRANCH, BRANCH_PATH, LOG, LOG_PATH, write_tree
from support.strategies import any_lines, markdown

STOCK = MarkdownIt("commonmark", {"maxNesting": 400}).enable("table").disable("reference")
KINDS = {"heading_open", "hr", "fence", "code_block", "html_block"}


def lines_of(document, span):
    return document.line_number(span[0]), document.line_number(
        document.skip_space_back(span[1], span[0])
    )


@given(st.lists(any_lines | markdown, min_size=1, max_size=3).map("\n\n".join))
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
    tokens = STOCK.parse(text)
    assert [(block.level, block.text) for block in document.blocks if block.kind == "heading"] == [
        (len(token.markup), tokens[index + 1].content)
        for index, token in enumerate(tokens)
        if token.type == "heading_open" and token.markup[0] == "#" and not token.level
    ]


def test_usual_notes_are_checked_without_importing_the_parser():
    write_tree(".", {LOG_PATH: LOG, BRANCH_PATH: BRANCH})
    script = (
        "import sys; from research_lint.lint import api;"
        "print(sum(api.check_paths(select='L,B').checked), 'markdown_it' in sys.modules)"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.stdout == "2 False\n", done.stderr
