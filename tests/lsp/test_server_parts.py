import sys

from hypothesis import given
from hypothesis import strategies as st
from pygls.workspace import PositionCodec

from research_lint.lint.cli.main import main
from research_lint.lint.lsp.buffer import Buffer

texts = st.text("a😀\ufeff\u2028\r\n", max_size=12)


@given(texts, texts)
def test_edits_give_exactly_the_new_text(old, new):
    lines = old.encode().splitlines(keepends=True)  # Of bytes, at CR and LF alone.

    def offset(position):
        before = b"".join(lines[: position.line])
        return len(before) + position.character

    data = old.encode()
    for edit in reversed(Buffer(old, PositionCodec("utf-8")).edits_to(new)):
        start, end = offset(edit.range.start), offset(edit.range.end)
        assert start <= end
        data = data[:start] + edit.new_text.encode() + data[end:]
    assert data.decode() == new


def test_without_the_extra_it_says_how_to_install_it(monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "pygls", None)
    assert main(["server"]) == 2
    assert 'pip install ".[lsp]"' in capsys.readouterr().err
