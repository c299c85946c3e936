"""Whatever points at a thing follows it, through a move or a renumbering."""

import os
import subprocess
import threading
from pathlib import Path
from urllib.parse import unquote

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from research_lint.lint import api
from research_lint.lint.cli.registry import request_here
from research_lint.lint.core.io import locked
from research_lint.lint.fixing.run import fix
from support import (
    BRANCH,
    COMMAND,
    LOG,
    commit_all,
    found,
    git,
    read_tree,
    run,
    section,
    swap,
    write_tree,
)
from support.strategies import log_of

OLD, NEW = ".research/sections/1-2-x", ".research/sections/01-2-x"
GAPPED = log_of([("Why?", "So.")] * 3, [1, 3, 4])
RENUMBERED = log_of([("Why?", "So.")] * 3)

link_forms = st.sampled_from(
    [
        "[a](@)",
        "[a](@#top 'Title')",
        "![a [b]](<@>)",
        "[a](\n  @\n)",
        "[![a](@)](@)",
        "[a\nb](@)",
        "[r#]: @",
        "[r#]:\n  <@>\n  'Title'",
        "[a]( @ )",
        "| a |\n|-|\n| [a](@) |",
        "# [a](@)",
        "`[a](@)`",
        "`a\n\n[a](@) `",
        "\\[a](@)",
        "a](@)",
        "<!-- [a](@) -->",
        "```\n[a](@)\n```",
        "    [a](@)",
        "<div>\n[a](@)\n</div>",
        "Text\n[r#]: @",
    ]
)
containers = st.sampled_from([("", ""), ("> ", "> "), ("- ", "  "), ("> 1. ", ">    ")])
spellings = st.sampled_from(["1-2-x", "1\\-2-x", "1%2D2-x", "1&#45;2-x"])


def rendered(text):
    """Every destination, and the HTML without them, by the stock parser."""
    parser, definitions = MarkdownIt("commonmark").enable("table"), {}
    tokens = parser.parse(text, definitions)
    addresses = [one["href"] for one in definitions.get("references", {}).values()]
    pending = list(tokens)
    while pending:
        token = pending.pop()
        pending += token.children or ()
        addresses += [token.attrs.pop(name) for name in ("href", "src") if name in token.attrs]
    return [*map(unquote, addresses)], parser.renderer.render(tokens, parser.options, {})


@given(st.lists(st.tuples(link_forms, containers, spellings), min_size=1, max_size=4))
def test_every_rendered_link_follows_and_nothing_else_changes(parts):
    blocks = []
    for number, (form, (first, rest), name) in enumerate(parts):
        block = form.replace("r#", f"r{number}").replace(
            "@", f".research/sections/{name}/sources.md"
        )
        blocks.append(first + block.replace("\n", f"\n{rest}"))
    text = "\n\n".join(blocks) + "\n"
    if os.path.exists(NEW):
        os.rename(NEW, OLD)
    write_tree(".", section("1-2-x") | {"README.md": text})
    assert fix(request_here(), unsafe=False).moved == ((OLD, NEW),)
    addresses, html = rendered(text)
    expected = [address.replace(OLD, NEW) for address in addresses]
    assert rendered(Path("README.md").read_text()) == (expected, html)


def test_anchors_follow_a_renumbering():
    links = "[a](auth.md#q1) [b](auth.md#Q{0}) [c](./auth.md#q{1}) [d](other.md#q3) [e](#q3)\n"
    links += "[f](auth.md#user-content-q{1})\n"
    write_tree(".", {"auth.md": GAPPED, "README.md": links.format(3, 4), "other.md": "# Q3\n"})
    done = run("--fix", "auth.md")
    assert (done.returncode, "Updated links in README.md" in done.stdout) == (0, True)
    assert Path("README.md").read_text() == links.format(2, 3).replace("Q", "q")


def test_anchors_follow_a_respelt_heading_in_their_own_file():
    linked = swap(BRANCH, "One proxy", "As in [1](#@), one proxy")
    right = "finding-1-a-matching-etag-gives-a-304"
    wrong = swap(linked, "Finding 1:", "Finding #1 -").replace("@", right.replace("1-", "1---"))
    assert api.fix_text(wrong, "a.md").text == linked.replace("@", right)


def test_a_text_is_not_renumbered_alone_while_another_file_points_into_it():
    write_tree(".", {"auth.md": GAPPED, "README.md": "[a](auth.md#q3)"})
    done = run("--fix", "--stdin-filename", "auth.md", stdin=GAPPED)
    assert (done.returncode, done.stdout) == (1, GAPPED)
    assert "README.md points at a part" in done.stderr


def test_a_local_source_follows():
    def branch(folder):
        cited = f"`{folder}/research.md:3-4` - local"
        return swap(BRANCH, "[Caching](https://example.com/spec) - docs", cited)

    write_tree(
        ".", section("1-2-x") | {"topic/a.md": branch(OLD), "topic/b.md": branch(f"../{OLD}")}
    )
    run("--fix")
    assert Path("topic/a.md").read_text() == branch(NEW)
    assert Path("topic/b.md").read_text() == branch(f"../{NEW}")


def test_baseline_entries_follow():
    unanswered = GAPPED + "### Q5\n\n**Prompt:**\n\nWhy?\n"
    write_tree(
        ".", {"auth.md": unanswered, f"{OLD}/research.md": "Notes.\n", "old/auth.md": GAPPED}
    )
    run("--write-baseline", "known.jsonl", "--select", "L7,R6")
    run("--write-baseline", "known.jsonl", "old")
    write_tree(".", {".research-lint.toml": 'baseline = "known.jsonl"'})
    done = run("--fix")
    assert (done.returncode, os.path.exists(NEW)) == (0, True)
    assert "### Q4\n\n**Prompt:**" in Path("auth.md").read_text()
    assert run().stdout.endswith("no violations. The baseline skipped 3.\n")


def test_what_can_not_follow_is_named():
    target = f"{OLD}/research.md"
    stale = {
        "page.md": f'Text\n<img src="{target}">',
        "page.mdx": f"[a]({target})",
        "index.html": f"<a href='{target}'>a</a>",
        "auth.md": swap(LOG, "cookie.", f"[a]({target})"),
        "old/a.md": f"[a](../{target})",
        "latin.md": f"[a]({target}) caf".encode() + b"\xe9",
    }
    write_tree(".", stale | section("1-2-x") | {".research-lint.toml": 'exclude = ["old/"]'})
    os.symlink(target, "latest")
    lines = run("--fix").stdout.splitlines()
    assert [line.split()[0] for line in lines if "still points" in line] == [
        "auth.md:38",
        "index.html:1",
        "latin.md:1",
        "old/a.md:1",
        "page.md:2",
        "page.mdx:1",
        "latest",
    ]
    assert os.path.exists(NEW)


@pytest.mark.parametrize("locked_file", ["z.md", "auth.md"])
def test_a_change_waits_for_every_file_that_points_at_it(repository, locked_file):
    links = f"[a]({OLD}/research.md) [b](auth.md#q3)"
    waiting = {"a.md": links, "z.md": links, "auth.md": GAPPED} | section("1-2-x")
    write_tree(".", waiting | section("2-1-y") | {"free/auth.md": GAPPED})
    commit_all()
    os.chmod(locked_file, 0o444)
    done = run("--fix")
    tree = read_tree(".")
    assert (done.returncode, tree["free/auth.md"]) == (1, RENUMBERED.encode())
    assert (tree["auth.md"], b"#q3" in tree["a.md"]) == (GAPPED.encode(), True)
    assert os.path.exists(OLD) == (OLD.encode() in tree["a.md"]) == (locked_file == "z.md")
    assert os.path.exists(".research/sections/02-1-y")
    os.chmod(locked_file, 0o644)
    assert run("--fix").returncode == 0
    assert Path("z.md").read_text() == f"[a]({NEW}/research.md) [b](auth.md#q2)"


def test_moves_keep_the_flags_in_the_index(repository):
    write_tree(".", section("1-2-x"))
    commit_all()
    write_tree(".", section("2-1-y"))
    git("add", "--intent-to-add", ".")
    git("update-index", "--skip-worktree", f"{OLD}/research.md")
    git("update-index", "--assume-unchanged", f"{OLD}/sources.md")
    before = git("ls-files", "-v").stdout
    assert run("--fix").returncode == 0
    assert git("ls-files", "-v").stdout == before.replace("/1-", "/01-").replace("/2-", "/02-")
    assert git("status", "--porcelain").stdout.count(" A .research/sections/02-1-y") == 2


@pytest.mark.parametrize(
    ("file", "arguments"),
    [
        ("auth.md", ["--fix"]),
        ("known.jsonl", ["--write-baseline", "known.jsonl"]),
        ("t/_sources.md", ["sources", "t"]),
    ],
)
def test_every_writer_waits_for_the_lock(file, arguments):
    write_tree(".", {"auth.md": GAPPED, "t/01-a.md": BRANCH})
    before = read_tree(".").get(file)
    # Python's audit hook tells the test when the command first tries the lock.
    os.mkfifo("../tried")
    write_tree("../hook", {"sitecustomize.py": TELL_OF_LOCK})
    with locked(file):
        command = subprocess.Popen(
            [COMMAND, *arguments], env=os.environ | {"PYTHONPATH": "../hook"}
        )
        waiter = threading.Thread(target=Path("../tried").read_text, daemon=True)
        waiter.start()
        waiter.join(60)
        assert (waiter.is_alive(), command.poll(), read_tree(".").get(file)) == (
            False,
            None,
            before,
        )
    assert (command.wait(), read_tree(".").get(file) != before) == (0, True)


TELL_OF_LOCK = """
import sys
tries = []
def tell(event, arguments):
    if event == "open" and str(arguments[0]).endswith("research-lint-lock"):
        tries.append(1)
        if len(tries) == 2:
            open("../tried", "w").close()
sys.addaudithook(tell)
"""


def test_one_move_s_violations_are_shown_together():
    write_tree(".", section("1_02_Core Concepts"))
    assert len(found()) == 4
    line, totals = run("--format", "concise").stdout.splitlines()
    assert ": error R2, R3, R4, R5: not three parts joined by hyphens; chapter 1 must" in line
    assert (line.count("expected"), "4 errors" in totals) == (1, True)


def test_a_move_keeps_the_unicode_form_of_names_in_the_index(repository):
    write_tree(".", section("1-2-x") | {f"{OLD}/cafe\u0301.png": "a"})
    commit_all()
    run("--fix")
    assert {line[:2] for line in git("status", "--porcelain").stdout.splitlines()} == {"R "}


def test_an_escape_in_an_anchor_still_doesn_t_end_the_link():
    text = f"[a]({OLD}/sources.md#a\\)b) [b](<{OLD}/sources.md?a\\>b>)\n"
    write_tree(".", section("1-2-x") | {"README.md": text})
    run("--fix")
    assert rendered(Path("README.md").read_text()) == rendered(text.replace(OLD, NEW))


def test_baseline_entries_follow_into_another_baseline():
    stray = section("1-2-x", "docs/research") | {"docs/research/1-2-x/auth.md": GAPPED}
    write_tree(".", stray | {"auth.md": GAPPED})
    for folder, covered in ((".", "auth.md"), ("docs", "docs")):
        run("--write-baseline", f"{folder}/known.jsonl", "--select", "L", covered)
        write_tree(folder, {".research-lint.toml": 'baseline = "known.jsonl"'})
    run("--fix", "--unsafe-fixes")
    assert (Path(NEW, "auth.md").read_text(), found("--select", "L")) == (GAPPED, [])
    assert "auth.md" not in Path("docs/known.jsonl").read_text()


@pytest.mark.parametrize("named", [".", f"{OLD}/research.md"])
def test_a_move_waits_for_a_linking_file_outside_a_sparse_checkout(repository, named):
    write_tree(".", section("1-2-x") | {"docs/a.md": f"[a](../{OLD}/research.md)"})
    commit_all()
    git("sparse-checkout", "set", ".research")
    before = read_tree(".")
    for done in (run("--diff", named), run("--fix", named)):
        assert "docs/a.md points at it, and can't be updated: it is not checked out" in done.stderr
        assert (done.returncode, "rename" in done.stdout, read_tree(".")) == (1, False, before)


def test_a_link_to_a_file_outside_a_sparse_checkout_follows(repository):
    links = {"research/1-2-x/research.md": "[a](../../lib/a.py)", "lib/a.py": ""}
    write_tree(".", section("1-2-x", "research") | links | {"notes/auth.md": GAPPED})
    commit_all()
    git("sparse-checkout", "set", "research")
    done = run("--fix", "--unsafe-fixes")
    assert Path(NEW, "research.md").read_text() == "[a](../../../lib/a.py)"
    assert "notes/auth.md was left as it was: it is not checked out" in done.stderr
    assert not os.path.exists("notes")


def test_a_link_in_a_block_that_is_too_long_is_named():
    write_tree(".", section("1-2-x") | {"README.md": f"[a]({OLD}/sources.md)" + " a" * 200_000})
    assert "README.md still points at the old name" in run("--fix").stdout


@pytest.mark.parametrize(
    ("address", "becomes"),
    [(f"{OLD}/a%E9.png", f"{NEW}/a%E9.png"), ("all/1-2-x/sources.md", f"{NEW}/sources.md")],
    ids=["a name that is not UTF-8", "through a linked folder"],
)
def test_an_indirect_link_follows(address, becomes):
    write_tree(".", section("1-2-x") | {"README.md": f"[a]({address})"})
    os.symlink(".research/sections", "all")
    try:
        Path(unquote(address, errors="surrogateescape")).touch()
    except OSError:
        pytest.skip("this file system takes only UTF-8 names")
    run("--fix")
    assert Path("README.md").read_text() == f"[a]({becomes})"


def test_a_folder_that_holds_a_work_tree_stays(repository):
    write_tree(".", section("1-2-x"))
    commit_all()
    git("worktree", "add", "--quiet", f"{OLD}/other")
    assert "it holds another git checkout" in run("--fix").stderr
    assert "prunable" not in git("worktree", "list").stdout


def test_a_hook_edits_no_untracked_file(repository):
    files = {"auth.md": GAPPED, "draft.md": "[a](auth.md#q3)"}
    write_tree(".", files)
    git("add", "auth.md")
    assert "draft.md points at it" in run("--pre-commit", "--fix", env={"PRE_COMMIT": "1"}).stderr
    assert read_tree(".") == {name: text.encode() for name, text in files.items()}


def test_a_patch_leaves_out_a_baseline_outside_the_project():
    write_tree(".", {f"{OLD}/research.md": "Notes.\n"})
    run("--write-baseline", "../known.jsonl", "--select", "R6")
    done = run("--diff", "--baseline", "../known.jsonl")
    assert ("fingerprint" in done.stdout, "known.jsonl was left" in done.stderr) == (False, True)
