import os
import re
import subprocess
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from research_lint.lint import api
from research_lint.lint.cli.registry import request_here
from research_lint.lint.conventions.log.reader import read_log
from research_lint.lint.conventions.log.submission import Context, Exchange, without_blank_ends
from research_lint.lint.markdown.document import Document
from research_lint.lint.writers.log import append_to_log
from support import BRANCH, COMMAND, LOG, found, read_tree, run, write_tree
from support.strategies import any_lines, markdown


@pytest.mark.parametrize(
    ("arguments", "name"),
    [
        (["1", "2", "Core Concepts"], "01-2-core-concepts"),
        (["010", "03", "Setup & Installation"], "10-3-setup-installation"),
        (["100", "10", "  Best Practices!  "], "100-10-best-practices"),
        (["0", "0", "HTTP", "2", "Basics"], "00-0-http-2-basics"),
        (["9", "07", "C++ Programming"], "09-7-c-programming"),
        (["3", "1", "What is React?"], "03-1-what-is-react"),
        (["3", "1", "-Multiple   Spaces-"], "03-1-multiple-spaces"),
        (["1", "3", "한국어"], "01-3-"),
        (["3", "1", "snake_case"], "03-1-snakecase"),
    ],
)
def test_path(arguments, name):
    folder = run("path", *arguments).stdout.strip()
    assert folder == f".research/sections/{name}/"
    write_tree(folder, {"research.md": "Notes.\n", "sources.md": "Notes.\n"})
    assert api.check_paths()[:2] == ([], (1, 0, 0, 2))


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["one", "1", "a"], "chapter must be"),
        (["1", "-2", "a"], "section must be"),
    ],
)
def test_path_refuses(arguments, words):
    done = run("path", *arguments)
    assert (done.returncode, words in done.stderr) == (2, True)


def test_log_builds_the_template():
    said = [
        run("log", "notes/auth", stdin=text).stdout
        for text in (
            "CONTEXT https://example.com/oauth\n",
            (
                "PROMPT How do I refresh a token?\nANSWER Post the refresh token:\n\n```sh\n"
                "curl -d grant_type=refresh_token https://example.com/token\n```\n"
            ),
            (
                "\ufeffPROMPT:\r\nWhere should a browser keep it?\r\n\r\nANSWER:\r\nIn an HttpOnly"
                " cookie.\r\n"
            ),
            "CONTEXT docs/login.md",
        )
    ]
    assert said == [
        f"Added {what} to notes/auth.md\n"
        for what in ("context URL #1", "Q1", "Q2", "context URL #2")
    ]
    assert read_tree(".") == {"notes/auth.md": LOG.encode()}


ENTRY = "### Q3\n\n**Prompt:**\n\nIs ANSWER a word?\n\n**Answer:**\n\nYes.\nANSWER again\n\n---"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (LOG.replace("\n", "\r\n"), f"{LOG}\n{ENTRY}\n".replace("\n", "\r\n")),
        (f"{LOG}\n## Previous Content\n", f"{LOG}\n{ENTRY}\n\n## Previous Content\n"),
        (LOG.removesuffix("\n\n---\n"), f"{LOG}\n{ENTRY}"),
        (f"{LOG}\n## Previous Content\n\nOld", f"{LOG}\n{ENTRY}\n\n## Previous Content\n\nOld"),
    ],
)
def test_log_rewrites_nothing(before, after):
    write_tree(".", {"auth.md": before})
    run("log", "auth.md", "--prompt", "Is ANSWER a word?", stdin="Yes.\nANSWER again")
    assert Path("auth.md").read_bytes() == after.encode()


def test_log_keeps_a_file_of_another_kind():
    write_tree(".", {"a.md": BRANCH})
    assert "## Previous Content" in run("log", "a", stdin="PROMPT a\nANSWER b").stdout
    assert "inside a code fence" in run("log", "a", stdin="PROMPT c\nANSWER ```\nopen").stdout
    assert (
        Path("a.md").read_text().endswith(f"open\n````\n\n---\n\n## Previous Content\n\n{BRANCH}")
    )
    assert api.check_paths()[:2] == ([], (0, 1, 0, 0))


@pytest.mark.parametrize(
    ("existing", "stdin", "words"),
    [
        (LOG, "Hello", "expected `PROMPT"),
        (LOG, "PROMPT a\nANSWER SECTION:\nANSWER b", "2 lines start with ANSWER"),
        (LOG, "PROMPT a ANSWER b", "no ANSWER"),
        (LOG, "PROMPT a\nANSWER \n", "the answer is empty"),
        (LOG, "CONTEXT a\nb", "on one line"),
        (LOG, b"PROMPT \xff\nANSWER b", "not UTF-8"),
        (b"caf\xe9", "PROMPT a\nANSWER b", "not UTF-8"),
        (LOG + "```\n", "PROMPT a\nANSWER b", "leaves open"),
    ],
)
def test_log_refuses_and_leaves_the_file(existing, stdin, words):
    write_tree(".", {"auth.md": existing})
    before = read_tree(".")
    done = run("log", "auth.md", stdin=stdin)
    assert (done.returncode, words in done.stderr, read_tree(".")) == (2, True, before)


def test_16_writers_at_once():
    writers = [
        subprocess.Popen([COMMAND, "log", "a"], stdin=subprocess.PIPE, stdout=subprocess.DEVNULL)
        for _ in range(16)
    ]
    for number, writer in enumerate(writers):
        writer.stdin.write(b"PROMPT p\nANSWER writer %d" % number)
    for writer in writers:
        writer.stdin.close()
    assert [writer.wait() for writer in writers] == [0] * 16
    assert sorted(map(int, re.findall(r"writer (\d+)", Path("a.md").read_text()))) == list(
        range(16)
    )
    assert (found(), os.listdir()) == ([], ["a.md"])


texts = (any_lines | markdown | st.text()).map(without_blank_ends).filter(str.strip)
sources = (
    st.text("ab|`\\ /:<>[]#é", min_size=1).map(str.strip).filter(lambda text: text.strip("` "))
)


@given(
    st.lists(
        st.builds(Exchange, texts, texts) | st.builds(Context, sources), min_size=1, max_size=4
    )
)
def test_whatever_is_logged_is_clean_and_reads_back(submissions):
    Path("a.md").unlink(missing_ok=True)
    for submission in submissions:
        append_to_log(request_here(), "a.md", submission)
        assert api.check_paths()[:2] == ([], (0, 1, 0, 0))
    raw = Path("a.md").read_bytes().decode()
    log = read_log(Document(raw), "a.md")

    def text_at(span):
        text = without_blank_ends(log.document[span])
        fenced = re.fullmatch(r"(?s)(`+)verbatim\n(.*)\n\1", text)
        return fenced[2] if fenced else text

    def source_in(row):
        code = re.fullmatch(r"(`+)(.*)\1", log.document[row.cells[1]])[2]
        return code.strip(" ").replace("\\|", "|")

    given_texts = [text for item in submissions if isinstance(item, Exchange) for text in item]
    assert all(text in raw for text in given_texts)
    read = [text_at(span) for entry in log.entries for span in (entry.prompt, entry.answer)]
    assert read == [re.sub("\r\n?", "\n", text) for text in given_texts]
    assert list(map(source_in, log.rows)) == [
        item.source for item in submissions if isinstance(item, Context)
    ]


def test_log_keeps_the_first_line_s_indentation():
    run("log", "a", stdin="PROMPT x\nANSWER     code\n    more\n")
    assert "**Answer:**\n\n    code\n    more\n" in Path("a.md").read_text()
