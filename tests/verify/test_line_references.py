"""V6 through the installed command, in real repositories."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from research_lint.rules import RULES
from support import (
    BRANCH,
    BRANCH_PATH,
    LOG,
    LOG_PATH,
    REPOSITORY,
    commit_all,
    git,
    read_tree,
    run,
    swap,
    write_tree,
)

NOTE = ".research/init/summary.md"
APP = "src/app.py"
CODE = "".join(f"step({n})\n" for n in range(1, 31))
SHIFTED = f"import a\nimport b\n{CODE}"
VERIFY = "verify", "--offline"

pytestmark = pytest.mark.usefixtures("repository")


def commit(files):
    write_tree(".", files)
    commit_all()


def cite(text, path=NOTE):
    commit({APP: CODE})
    commit({path: text})


def reported(*options, **more):
    """The severity and the fix of each V6."""
    done = run(*VERIFY, "--format=json", *options, **more)
    assert done.returncode in (0, 1), done.stderr
    found = json.loads(done.stdout)["violations"]
    return [(v["severity"], v["fix"]) for v in found if v["rule"] == "V6"]


def fixed(*options, path=NOTE):
    """The note after a fix, having checked that a second fix changes nothing, committed or not."""
    run(*VERIFY, "--fix", *options)
    after = read_tree(".")
    for _ in range(2):
        run(*VERIFY, "--fix", *options)
        assert read_tree(".") == after
        commit_all()
    return after[path].decode()


MOVED, UNSURE, CHANGED = ("error", "safe"), ("error", "unsafe"), ("warning", None)


def test_the_examples_on_the_rules_page():
    (rule,) = (rule for rule in RULES if rule.id == "V6")
    bad, good = re.findall(r"(?s)```markdown\n(.*?)```", rule.page)
    commit({"src/cache.py": CODE, NOTE: bad})
    assert reported() == []
    commit({"src/cache.py": SHIFTED})
    done = run(*VERIFY)
    assert done.returncode == 1
    assert "the text of `src/cache.py:12-14` is now at `src/cache.py:14-16`" in done.stdout
    assert "Traced 1 line reference: 0 in place, 1 moved, 0 changed." in done.stdout
    assert fixed() == good


def test_every_way_to_write_a_reference():
    forms = [
        "src/app.py:{8}.",
        "(`src/app.py:{8}–{9}`)",
        "**src/app.py#L{8}-L{12}**",
        "src/app.py:L{8}-L{9} and src/app.py:{8}:5 and @src/app.py:{9}",
        "`src/app.py:{3}, {8}-{9}` src/app.py:{3},{8} src/app.py:{3}, 8 tests",
        "[app.py:{8}](../../src/app.py#L{8}) [lines {8}-{9}](/src/app.py#L{8}C2-L{9}C4)",
        "[`src/app.py:{8}`](../../src/app.py) [see](<../../src/app.py#L{8}>)",
        "| `app.py:{8}` | `src/.../app.py:{9}` |",
        "`web/(shop)/[...slug]/[id].ts:{8}` Makefile:{8} [x](../../a%20b/é.py#L{8})",
        "# In src/app.py:{8}",
    ]
    template = "\n\n".join(forms) + "\n"
    files = [APP, "web/(shop)/[...slug]/[id].ts", "Makefile", "a b/é.py"]
    commit(dict.fromkeys(files, CODE))
    commit({NOTE: template.format(*range(30))})
    commit(dict.fromkeys(files, SHIFTED))
    assert fixed() == template.format(*range(2, 32))


def test_what_is_no_reference_to_todays_lines():
    url = f"https://github.com/o/r/blob/{'a' * 40}/src/app.py#L8"
    cite(
        f"{url} [src/app.py:8]({url}) [src/app.py:8][1] [src/app.py:9] v1.0:src/app.py:8\n\n"
        f"[1]: {url}\n[src/app.py:9]: {url}\n\n"
        "```\nsrc/app.py:8\n```\n\n<!-- src/app.py:8 -->\n\n"
        "At 12:30, localhost:8080 ran node:18. src/app.py:8.5 src/app.py:0\n"
    )
    commit({APP: SHIFTED})
    assert "line reference" not in run(*VERIFY).stdout
    assert reported() == []


def test_logs_and_branch_files_keep_their_verbatim_text():
    log = swap(LOG, "**Answer:**", "**Answer:** src/app.py:8")
    branch = swap(BRANCH, '**Quote:** "', '**Quote:** "src/app.py:8 ')
    log = swap(log, "## Context\n", "## Context\n\nSee src/app.py:N.\n")
    branch = swap(branch, "## Findings\n", "## Findings\n\nSee src/app.py:N.\n")
    commit({APP: CODE, LOG_PATH: log.replace(":N", ":8"), BRANCH_PATH: branch.replace(":N", ":8")})
    commit({APP: SHIFTED})
    assert fixed(path=LOG_PATH) == log.replace(":N", ":10")
    assert Path(BRANCH_PATH).read_text() == branch.replace(":N", ":10")


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        (CODE + "more()\n", []),
        ("\ufeff" + CODE.replace("\n", " \r\n").replace("step", "    step"), []),
        (SHIFTED, [MOVED]),
        (CODE.replace("step(8)\nstep(9)\n", "") + "step(8)\nstep(9)\n", [MOVED]),
        (CODE.replace("step(9)", "other(9)"), [CHANGED]),
        (CODE.replace("step(9)", "new()\nstep(9)"), [CHANGED]),
        ("", [CHANGED]),
    ],
)
def test_a_change_counts_before_it_is_committed_too(code, expected):
    cite("src/app.py:8-9\n")
    write_tree(".", {APP: code})
    assert reported() == expected
    commit_all()
    assert reported() == expected


def test_a_repeated_line_is_told_apart_by_its_neighbours():
    a, b, c = (f"def {name}():\n    return None\n" for name in "abc")
    commit({APP: f"# Top\n{a}{b}{c}", NOTE: "b: src/app.py:5\n\nc: src/app.py:7\n"})
    commit({APP: f"{c}{a}"})
    assert reported() == [CHANGED, MOVED]
    assert fixed() == "b: src/app.py:5\n\nc: src/app.py:2\n"


def test_common_lines_are_found_if_they_occur_once_together():
    commit({APP: "one\nlock()\nunlock()\ntwo\nunlock()\nlock()\n", NOTE: "src/app.py:2-3\n"})
    commit({APP: "1\n2\nlock()\nunlock()\n3\ntwo\nunlock()\nlock()\n"})
    assert "0 in place, 1 moved" in run(*VERIFY, "--fix").stdout
    assert Path(NOTE).read_text() == "src/app.py:3-4\n"


def test_a_fix_keeps_the_warning_beside_it_and_an_edit_clears_it():
    cite("Both src/app.py:8 and src/app.py:20.\n")
    commit({APP: SHIFTED.replace("step(20)", "other()")})
    assert fixed() == "Both src/app.py:10 and src/app.py:20.\n"
    assert reported() == [CHANGED]
    commit({NOTE: "Still both src/app.py:10 and src/app.py:20.\n"})
    assert reported() == []


@pytest.mark.parametrize(("uncommitted", "expected"), [([8, 10], [10, 12]), ([8], [10])])
def test_a_fixed_reference_is_not_mistaken_for_its_neighbour(uncommitted, expected):
    cite("- src/app.py:8\n- src/app.py:10\n")
    commit({APP: SHIFTED})
    write_tree(".", {NOTE: "".join(f"- src/app.py:{n}\n" for n in uncommitted)})
    assert fixed() == "".join(f"- src/app.py:{n}\n" for n in expected)


def test_a_reference_that_was_fixed_with_its_code_is_followed_again():
    cite("src/app.py:8\n")
    write_tree(".", {APP: SHIFTED})
    assert fixed() == "src/app.py:10\n"
    commit({APP: CODE})
    assert fixed() == "src/app.py:8\n"


def test_a_note_may_describe_the_code_before_or_after_its_own_commit():
    commit({APP: CODE})
    commit({APP: SHIFTED, NOTE: "src/app.py:8\n"})
    assert reported() == []
    commit({APP: CODE})
    assert reported() == []
    commit({APP: f"\n\n\n{SHIFTED}"})
    assert reported() == [UNSURE]


def test_a_note_whose_frontmatter_names_a_commit_needs_the_unsafe_fix():
    cite("---\ngit_commit: 0a1b2c3d\n---\nsrc/app.py:8\n")
    commit({APP: SHIFTED})
    assert reported() == [UNSURE]
    assert fixed().endswith(":8\n")
    assert fixed("--unsafe-fixes").endswith(":10\n")


def test_a_shortened_path_is_a_guess_and_an_ambiguous_one_is_not_judged():
    files = [APP, "a/mod.rs", "b/mod.rs"]
    commit(dict.fromkeys(files, CODE) | {NOTE: "app.py:8 mod.rs:8 src/app.py.bak:8\n"})
    commit(dict.fromkeys(files, SHIFTED))
    assert reported() == [("warning", "unsafe")]
    assert "Could not judge 2 line references: 2 not traced" in run(*VERIFY).stdout


def test_a_bare_name_at_the_root_is_a_guess_if_other_files_have_it():
    commit({"Cargo.toml": CODE, "web/Cargo.toml": CODE, NOTE: "Cargo.toml:8\n\n./Cargo.toml:8\n"})
    commit({"Cargo.toml": SHIFTED})
    assert reported() == [("warning", "unsafe"), MOVED]


@pytest.mark.parametrize("is_committed", [False, True])
def test_a_renamed_file_is_followed(is_committed):
    cite("src/app.py:8\n\n[app.py:8](../../src/app.py#L8)\n")
    git("mv", "src", "lib")
    commit_all()
    git("mv", "lib/app.py", "lib/main.py")
    write_tree(".", {"lib/main.py": SHIFTED})
    if is_committed:
        commit_all()
    assert fixed() == "lib/main.py:10\n\n[lib/main.py:10](../../lib/main.py#L10)\n"


def test_a_deleted_file_is_not_taken_for_an_earlier_one_of_its_name():
    commit({APP: CODE})
    git("mv", APP, "src/first.py")
    commit_all()
    cite("src/app.py:8\n")
    os.remove(APP)
    assert reported() == [CHANGED]
    commit_all()
    assert reported() == [CHANGED]


def test_a_renamed_and_resaved_note_keeps_its_history():
    text = "".join(f"Line {n}.\n" for n in range(9)) + "src/app.py:8\n"
    cite(text, "drafts/old.md")
    commit({APP: SHIFTED})
    os.renames("drafts/old.md", NOTE)
    git("add", "--all")
    assert reported() == [MOVED]
    commit_all()
    commit({NOTE: "\ufeffNew.\r\n" + text.replace("\n", "\r\n")})
    assert fixed() == "\ufeffNew.\r\n" + text.replace("\n", "\r\n").replace(":8", ":10")


def test_each_side_of_a_merge_is_judged_by_its_own_commit():
    cite("Top.\n\n1\n\n2\n\n3\n\nEnd.\n")
    git("switch", "--quiet", "--create", "topic")
    commit({NOTE: "Top src/app.py:8.\n\n1\n\n2\n\n3\n\nEnd.\n"})
    git("switch", "--quiet", "main")
    commit({APP: SHIFTED})
    commit({NOTE: "Top.\n\n1\n\n2\n\n3\n\nEnd src/app.py:8.\n"})
    git("merge", "--no-commit", "topic")
    assert reported() == [MOVED]
    commit_all()
    assert fixed() == "Top src/app.py:10.\n\n1\n\n2\n\n3\n\nEnd src/app.py:8.\n"


@pytest.mark.parametrize(
    ("option", "cause"),
    [("--depth=2", "git fetch --unshallow"), ("--filter=blob:none", "in this clone")],
)
def test_a_clone_without_the_history_says_so_and_fetches_nothing(option, cause, tmp_path):
    cite("src/app.py:8 src/app.py:9\n")
    commit({"other": ""})
    commit({APP: SHIFTED})
    git("config", "uploadpack.allowFilter", "true")
    git("clone", "--quiet", option, Path.cwd().as_uri(), tmp_path / "clone")
    done = run(*VERIFY, "--strict", "--fix", cwd=tmp_path / "clone")
    assert done.returncode == 1
    assert "2 line references in this note could not be judged" in done.stdout
    assert cause in done.stdout


def test_a_note_that_is_not_committed_is_counted_as_not_judged(tmp_path):
    for folder in (".", tmp_path):
        write_tree(folder, {APP: CODE, NOTE: "src/app.py:8\n"})
        done = run(*VERIFY, cwd=folder)
        assert done.returncode == 0
        assert "Could not judge 1 line reference: 1 not committed" in done.stdout


def test_a_file_that_git_does_not_track_is_never_shown():
    write_tree(".", {".gitignore": ".env\n", ".env": "TOKEN=secret\n"})
    cite("src/app.py:1 .env:1\n")
    os.remove(APP)
    os.symlink("../.env", APP)
    commit_all()
    done = run(*VERIFY)
    assert "the file was deleted" in done.stdout
    assert "secret" not in done.stdout + done.stderr


def test_a_diff_writes_nothing_and_is_what_the_fix_does(tmp_path):
    cite("src/app.py:8\n")
    commit({APP: SHIFTED})
    done = run("verify", "--diff")
    assert (done.returncode, git("status", "--porcelain").stdout) == (1, "")
    assert "1 moved" in done.stderr
    (tmp_path / "patch").write_text(done.stdout)
    git("apply", tmp_path / "patch")
    assert Path(NOTE).read_text() == "src/app.py:10\n"


def test_a_comment_or_a_baseline_keeps_a_reference_as_it_is():
    cite("<!-- research-lint: ignore V6 -->\nsrc/app.py:8\n\nsrc/app.py:9\n")
    commit({APP: SHIFTED})
    assert reported() == [MOVED]
    run(*VERIFY, "--write-baseline", "known.jsonl")
    commit({APP: f"\n{SHIFTED}"})
    assert reported("--baseline", "known.jsonl", "--fix") == []
    assert git("status", "--porcelain").stdout == ""


def test_changed_since_covers_only_the_notes_that_cite_what_changed():
    commit({"old.py": CODE, ".research/init/sources.md": "old.py:8, which app.py imports\n"})
    commit({"old.py": ""})
    cite("src/app.py:8\n")
    commit({APP: SHIFTED})
    assert reported("--changed-since=HEAD~") == [MOVED]
    assert reported("--changed-since=HEAD") == []


def test_the_hook_with_real_pre_commit(tmp_path, monkeypatch):
    """The hook's own entry is used, with the command that is installed already."""
    hooks = yaml.safe_load((REPOSITORY / ".pre-commit-hooks.yaml").read_text())
    (hook,) = (hook for hook in hooks if hook["id"] == "research-lint-verify")
    monkeypatch.setenv("PRE_COMMIT_HOME", str(tmp_path))
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")

    def configure(*arguments):
        local = {"repo": "local", "hooks": [hook | {"language": "system", "args": [*arguments]}]}
        write_tree(".", {".pre-commit-config.yaml": json.dumps({"repos": [local]})})
        git("add", ".pre-commit-config.yaml")

    def try_commit():
        return git("commit", "--message", "Change", check=False)

    configure()
    cite("src/app.py:8\n")
    subprocess.run([sys.executable, "-m", "pre_commit", "install"], check=True, capture_output=True)
    write_tree(".", {APP: SHIFTED, "-other.py": ""})
    git("add", "--", "-other.py")
    assert try_commit().returncode == 0  # The edit that moves the lines is not staged.

    git("add", APP)
    done = try_commit()
    assert (done.returncode, "is now at `src/app.py:10`" in done.stderr) == (1, True)

    configure("--fix")
    assert try_commit().returncode == 1  # pre-commit stops when a hook edits a file.
    assert Path(NOTE).read_text() == "src/app.py:10\n"
    git("add", NOTE)
    assert try_commit().returncode == 0


WORDY = "1. It is *slow* in `src/app.py:8`, see [x](a/b.md) and\n   Finding 2 [S2] for more.\n"


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("a/b.md", "c.md#top", [MOVED]),
        ("*slow*", "_slow_", [MOVED]),
        ("1. It is", "2.  It  is", [MOVED]),
        (" in `", "\n   in `", [MOVED]),
        ("and\n   Finding 2 [S2]", "and Finding 3 [S4]\n  ", [MOVED]),
        ("for more", "for the rest", [MOVED]),
        ("*slow*", "*quick*", []),
        ("It is *slow*", "*slow*", []),
    ],
)
def test_only_an_edit_to_the_lines_words_confirms_a_reference(old, new, expected):
    cite(WORDY)
    commit({APP: SHIFTED})
    write_tree(".", {NOTE: swap(WORDY, old, new)})
    assert reported() == expected
    commit_all()
    assert reported() == expected


def test_a_link_that_followed_its_note_to_another_depth_keeps_its_commit():
    text = "One.\nTwo.\nThree.\n" * 9 + "[It](../../src/app.py#L8)\n"
    cite(text)
    commit({APP: SHIFTED})
    Path(NOTE).unlink()
    deeper = ".research/sections/01-02-x/summary.md"
    commit({deeper: swap(text, "../src", "../../src")})
    assert fixed(path=deeper).endswith("[It](../../../src/app.py#L10)\n")


def test_a_line_that_the_file_never_had():
    commit({APP: CODE})
    write_tree(".", {NOTE: "src/app.py:30 src/app.py:28-35 src/app.py:900 other/app.py:900\n"})
    for _ in range(2):
        assert reported() == [("warning", None)]
        assert (
            "`src/app.py:900` is past the end of `src/app.py`, which has 30" in run(*VERIFY).stdout
        )
        commit_all()
