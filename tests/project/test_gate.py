"""A pass means that everything was checked: what a whole run and `--changed-since` each cover."""

import json
import os
import resource
import shutil
import subprocess
import unicodedata
from pathlib import Path

import pytest

from support import (
    BRANCH,
    BRANCH_PATH,
    COMMAND,
    LOG,
    LOG_PATH,
    commit_all,
    found,
    git,
    read_tree,
    run,
    section,
    swap,
    write_tree,
)

BAD_LOG = swap(LOG, "### Q2", "### Q3")
BAD_BRANCH = swap(BRANCH, "cited: 4", "cited: 3")
SECTIONS = ".research/sections"
BASELINE_HEAD = '{"research-lint-baseline": 1}\n'


@pytest.fixture(autouse=True)
def base(repository):
    write_tree(".", {"src/main.py": ""})
    commit_all()
    git("tag", "base")


def both_find(expected, **options):
    assert found(**options) == expected
    assert found("--changed-since", "base", **options) == expected


def add_submodule(path, files):
    write_tree("../module", files)
    git("init", "--quiet", "../module")
    commit_all(cwd="../module")
    git("-c", "protocol.file.allow=always", "submodule", "--quiet", "add", "../module", path)
    commit_all()


def test_a_tracked_file_that_a_pattern_ignores():
    write_tree(".", {".gitignore": "notes/\n", LOG_PATH: BAD_LOG, "notes/draft/auth.md": BAD_LOG})
    git("add", "--force", LOG_PATH)
    commit_all()
    both_find([("L6", LOG_PATH)])


def test_the_global_ignore_file_and_a_linked_work_tree_s_excludes(project):
    write_tree("..", {"ignore": "mine/\n"})
    git("config", "--global", "core.excludesFile", project.parent / "ignore")
    write_tree(".", {".git/info/exclude": "local/\n"})
    git("worktree", "add", "--quiet", "../linked")
    write_tree("../linked", dict.fromkeys(["mine/auth.md", "local/auth.md", LOG_PATH], BAD_LOG))
    both_find([("L6", LOG_PATH)], cwd="../linked")


def test_ignored_research_in_a_folder_that_holds_nothing_else():
    write_tree(".", {".gitignore": ".research/\n"} | section("1-1-a", f"a/b/{SECTIONS}"))
    both_find([("R3", f"a/b/{SECTIONS}/1-1-a")])


@pytest.mark.parametrize("pattern", [".craft/", ".craft/research/", "*.md"])
def test_research_that_git_ignores_counts_as_changed(pattern):
    files = {BRANCH_PATH: BAD_BRANCH, ".craft/other/auth.md": BAD_LOG}
    write_tree(".", files | {".gitignore": f"{pattern}\nother/\n"})
    expected = found()
    assert ("B2", BRANCH_PATH) in expected
    assert ("L6", ".craft/other/auth.md") not in expected
    both_find(expected)


@pytest.mark.parametrize("flag", ["--assume-unchanged", "--skip-worktree"])
def test_an_edit_that_a_flag_hides_from_git_counts_as_changed(flag):
    edited, old = 'a "b"/auth.md', "old/auth.md"
    write_tree(".", {edited: LOG, old: BAD_LOG})
    commit_all()
    git("update-index", flag, edited, old)
    write_tree(".", {edited: BAD_LOG})
    assert found("--changed-since", "HEAD") == [("L6", edited)]


def test_a_commit_is_judged_by_what_it_records_for_a_research_submodule():
    git("init", "--quiet", ".research")
    write_tree(
        ".", {".research/sections/01-1-a/research.md": "", f"{SECTIONS}/01-1-a/sources.md": "A"}
    )
    commit_all(cwd=".research")
    git("add", ".research")
    write_tree(".", section("01-1-a"))
    expected = [("N1", f"{SECTIONS}/01-1-a/research.md")]
    assert found("--pre-commit", env={"PRE_COMMIT": "1"}) == expected


def test_without_git_nothing_is_ignored_and_the_run_says_so():
    write_tree(".", {".gitignore": "notes/\n", LOG_PATH: BAD_LOG})
    done = run(env={"PATH": "/nowhere"})
    assert (done.returncode, "can't run git" in done.stdout) == (1, True)


def test_a_sparse_checkout_hides_nothing():
    write_tree(".", {LOG_PATH: BAD_LOG} | section("1-1-a"))
    commit_all()
    git("sparse-checkout", "set", "src")
    assert not os.path.exists(LOG_PATH)
    both_find([("R3", f"{SECTIONS}/1-1-a"), ("L6", LOG_PATH)])


@pytest.mark.parametrize("on_disk", ["NFC", "NFD"])
@pytest.mark.parametrize("in_glob", ["NFC", "NFD"])
def test_a_glob_matches_either_unicode_form(on_disk, in_glob):
    folder, glob = (unicodedata.normalize(form, "café") for form in (on_disk, in_glob))
    settings = f'logs = ["{glob}/"]\nexclude = ["{glob}/old/"]\nselect = ["L1"]'
    files = {f"{folder}/a.md": "Text\n", f"{folder}/old/a.md": "Text\n"}
    write_tree(".", files | {".research-lint.toml": settings})
    both_find([("L1", f"{folder}/a.md")])


def test_a_name_that_git_has_in_another_unicode_form():
    composed, decomposed = (unicodedata.normalize(form, "café") for form in ("NFC", "NFD"))
    write_tree(".", {f"{composed}/auth.md": BAD_LOG, ".gitignore": f"{decomposed}/\n"})
    commit_all()
    # As on macOS, git is not to notice the other form.
    git("update-index", "--assume-unchanged", f"{composed}/auth.md")
    os.rename(composed, decomposed)
    assert found("--changed-since", "base") == [("L6", f"{decomposed}/auth.md")]


@pytest.mark.parametrize("name", ["node_modules/x/auth.md", "env/auth.md", "notes/._auth.md"])
def test_what_neither_run_covers(name):
    write_tree(".", {name: BAD_LOG, "env/pyvenv.cfg": ""})
    commit_all()
    both_find([])


def test_system_litter_is_never_reported():
    litter = {f"{os.path.dirname(BRANCH_PATH)}/._01-a.md": b"\0\5\x16\7\xff", "._a.md": b"\xff"}
    write_tree(".", litter | section("01-1-a") | {f"{SECTIONS}/01-1-a/._research.md": b"\xff"})
    both_find([])
    assert "Skipped" not in run(*litter).stdout


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ({".research-lint.toml": 'ignore = ["L6"]'}, {".research-lint.toml": ""}),
        ({"notes/.research-lint.toml": 'ignore = ["L6"]'}, {"notes/.research-lint.toml": None}),
        (
            {"pyproject.toml": '[tool.research-lint]\nexclude = ["notes/"]'},
            {"pyproject.toml": "[tool.other]"},
        ),
        (
            {".research-lint.toml": 'ignore = ["L6"]'},
            {".research-lint.toml": None, "src/.research-lint.toml": 'ignore = ["L6"]'},
        ),
    ],
    ids=["edited", "deleted", "table removed", "moved"],
)
def test_changed_settings_recheck_what_they_govern(before, after):
    write_tree(".", before | {LOG_PATH: BAD_LOG})
    commit_all()
    assert found() == []
    write_tree(".", {name: text or "" for name, text in after.items()})
    for name in (name for name, text in after.items() if text is None):
        os.unlink(name)
    git("add", "--all")
    assert found("--changed-since", "HEAD") == found("--pre-commit") == [("L6", LOG_PATH)]


def test_other_changes_recheck_nothing():
    table = '[tool.research-lint]\nignore = ["B1"]\n'
    write_tree(".", {LOG_PATH: BAD_LOG, "pyproject.toml": table})
    commit_all()
    write_tree(".", {"pyproject.toml": f"{table}[tool.other]", "src/.research-lint.toml": ""})
    assert found("--changed-since", "HEAD") == []


@pytest.mark.parametrize(
    "options", [[], ["--baseline", "ci/known.jsonl"]], ids=["setting", "option"]
)
def test_a_changed_baseline_rechecks_what_it_governs(options):
    settings = "" if options else 'baseline = "../ci/known.jsonl"'
    write_tree(".", {LOG_PATH: BAD_LOG, "notes/.research-lint.toml": settings, "ci/a": ""})
    run("--write-baseline", "ci/known.jsonl")
    commit_all()
    assert found(*options) == []
    write_tree(".", {"ci/known.jsonl": BASELINE_HEAD})
    assert found("--changed-since", "HEAD", *options) == [("L6", LOG_PATH)]


@pytest.mark.parametrize("store", ["store", "../store"])
@pytest.mark.parametrize(
    ("link", "files", "violation"),
    [
        (".research", section("1-1-a", "sections"), ("R3", f"{SECTIONS}/1-1-a")),
        (SECTIONS, section("1-1-a", "."), ("R3", f"{SECTIONS}/1-1-a")),
        (".craft", {BRANCH_PATH.removeprefix(".craft/"): BAD_BRANCH}, ("B2", BRANCH_PATH)),
        (".craft/research/http-caching", {"01-validators.md": BAD_BRANCH}, ("B2", BRANCH_PATH)),
    ],
    ids=[".research", "sections", ".craft", "topic"],
)
def test_a_symlinked_research_folder_is_checked_once(store, link, files, violation):
    write_tree(store, files)
    Path(link).parent.mkdir(parents=True, exist_ok=True)
    os.symlink(os.path.abspath(store), link)
    commit_all()
    both_find([violation])


def test_a_change_behind_a_research_symlink_is_seen():
    write_tree(".", section("01-1-a", "store/sections"))
    os.symlink("store", ".research")
    commit_all()
    git("rm", "store/sections/01-1-a/sources.md")
    expected = [("R6", f"{SECTIONS}/01-1-a")]
    assert found("--changed-since", "HEAD") == found("--pre-commit") == expected


def test_symlinks_that_loop_end():
    write_tree(".", {BRANCH_PATH: BAD_BRANCH, "../store/a": ""})
    os.symlink("../..", ".craft/research/up")
    os.symlink("../../../store", ".craft/research/out")
    os.symlink(os.path.abspath(".craft"), "../store/back")
    assert found() == [("B2", BRANCH_PATH)]


def test_a_research_folder_that_is_a_submodule():
    add_submodule(".research", section("1-1-a", "sections"))
    both_find([("R3", f"{SECTIONS}/1-1-a")])
    assert found(cwd=".research") == [("R3", "sections/1-1-a")]
    assert run("--fix").returncode == 0
    assert git("ls-files", cwd=".research").stdout.split() == sorted(section("01-1-a", "sections"))
    git("rm", "--force", "sections/01-1-a/sources.md", cwd=".research")
    assert found("--pre-commit", cwd=".research") == [("R6", "sections/01-1-a")]


def test_a_research_submodule_that_is_not_checked_out_fails():
    add_submodule(".research", section("01-1-a", "sections"))
    git("submodule", "deinit", "--force", ".research")
    both_find([("E1", ".research")])


@pytest.mark.parametrize("kind", ["submodule", "work tree", "clone"])
def test_another_checkout_is_entered_only_when_named(kind):
    files = {LOG_PATH: BAD_LOG} | section("1-1-a")
    if kind == "submodule":
        add_submodule("other", files)
    else:
        git(*(["clone", "."] if kind == "clone" else ["worktree", "add"]), "other")
        write_tree("other", files)
    before = read_tree("other")
    both_find([])
    assert "Skipped other: another git checkout" in run("--fix", "--unsafe-fixes").stdout
    os.symlink(f"other/{LOG_PATH}", "auth.md")
    assert (run("--fix").returncode, read_tree("other")) == (1, before)
    assert len(found("other")) == 2


def test_a_named_file_that_is_not_checked_is_said_to_be_skipped():
    files = {"a.md": "# Other\n", "b.txt": LOG, "old/auth.md": BAD_LOG}
    write_tree(".", files | {".research-lint.toml": 'exclude = ["old/"]', LOG_PATH: LOG})
    done = run(*files, LOG_PATH)
    assert done.returncode == 0
    assert [line.partition(" To check")[0] for line in done.stdout.splitlines()[:-1]] == [
        "Skipped old/auth.md: excluded by the settings.",
        "Skipped b.txt: not Markdown.",
        "Skipped a.md: not recognised as a research note.",
    ]
    assert "`logs`" in done.stdout
    assert "Skipped a.md" in run("a.md", "--format", "json").stderr
    git("add", "--all")
    assert "Skipped" not in run("--pre-commit", *files).stdout


def test_a_baselined_unreadable_file_hides_nothing():
    write_tree(".", {LOG_PATH: LOG.encode() + b"caf\xe9\n"})
    run("--write-baseline", "known.jsonl")
    done = run("--baseline", "known.jsonl")
    assert (done.returncode, f"{LOG_PATH} was not checked in full" in done.stdout) == (0, True)
    write_tree(".", {LOG_PATH: BAD_LOG.encode() + b"caf\xe9\n"})
    assert found("--baseline", "known.jsonl", "--fix") == [("L6", LOG_PATH)]


def test_writing_the_baseline_on_part_of_a_project_keeps_the_rest():
    write_tree(".", {"a/auth.md": BAD_LOG, "b/auth.md": BAD_LOG} | section("1-1-a"))
    run("--write-baseline", "known.jsonl")
    whole = Path("known.jsonl").read_text()
    write_tree(".", {".gitignore": "b/"})
    for part in ([], ["a"], ["a/auth.md"], ["--select", "R"], ["--ignore", "L6"]):
        run("--write-baseline", "known.jsonl", *part)
        assert Path("known.jsonl").read_text() == whole
    shutil.rmtree("a")
    assert "Dropped 1 entry" in run("--write-baseline", "known.jsonl").stdout
    paths = [json.loads(line).get("path") for line in Path("known.jsonl").read_text().splitlines()]
    assert paths == [None, f"{SECTIONS}/1-1-a", "b/auth.md"]


def test_called_from_a_plain_git_hook_it_judges_the_index():
    write_tree(".", {LOG_PATH: BAD_LOG})
    git("add", "--all")
    write_tree(".", {LOG_PATH: LOG, ".research-lint.toml": 'ignore = ["L6"]'})
    assert found("--pre-commit") == found("--pre-commit", LOG_PATH) == [("L6", LOG_PATH)]


@pytest.mark.parametrize("unbuffered", ["", "1"])
@pytest.mark.parametrize(
    "arguments",
    [
        [],
        ["--format", "json"],
        ["--fix", "--stdin-filename", LOG_PATH],
        ["rule", "--all"],
        ["--help"],
    ],
    ids=" ".join,
)
def test_output_that_is_cut_short_never_exits_0(arguments, unbuffered):
    with open("../out", "wb") as output:
        done = subprocess.run(
            [COMMAND, *arguments],
            input=LOG.encode(),
            stdout=output,
            stderr=subprocess.PIPE,
            env=os.environ | {"PYTHONUNBUFFERED": unbuffered, "PYTHONDONTWRITEBYTECODE": "1"},
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (10, 10)),
        )
    assert (done.returncode, done.stderr.count(b"\n")) == (2, 1)
    assert b"too large" in done.stderr


@pytest.mark.parametrize("setting", [("color.ui", "always"), ("submodule.recurse", "true")])
def test_the_user_s_git_settings_hide_no_linking_note(setting):
    note = f"{SECTIONS}/01-1-a/research.md"
    write_tree(".", section("01-1-a") | {note: "[a](../../../a.md)\n", "a.md": "Text.\n"})
    commit_all()
    os.unlink("a.md")
    git("config", *setting)
    assert found("--changed-since", "HEAD") == [("N3", note)]


def test_a_file_that_is_only_intended_to_be_added_is_not_in_the_commit():
    write_tree(".", section("01-1-a"))
    git("add", f"{SECTIONS}/01-1-a/research.md")
    git("add", "--intent-to-add", ".")
    assert [rule for rule, _ in found("--pre-commit")] == ["R6"]


def pushing(first):
    return {"PRE_COMMIT": "1", "PRE_COMMIT_FROM_REF": first, "PRE_COMMIT_TO_REF": "HEAD"}


def test_a_forced_push_of_another_history_is_judged():
    git("checkout", "--quiet", "--orphan", "other")
    write_tree(".", {LOG_PATH: BAD_LOG})
    commit_all()
    assert found("--pre-commit", env=pushing("base")) == [("L6", LOG_PATH)]


@pytest.mark.parametrize(
    ("link", "store", "inside"),
    [(".research", "store", "sections/01-1-a"), (f"{SECTIONS}/01-1-a", "store", ".")],
)
def test_behind_a_research_symlink_the_hook_judges_the_commit(link, store, inside):
    folder = Path(store, inside)
    write_tree(folder, {"research.md": BAD_LOG.replace("auth", "research")})
    Path(link).parent.mkdir(parents=True, exist_ok=True)
    os.symlink(os.path.relpath(store, Path(link).parent), link)
    git("add", ".")
    write_tree(folder, {"research.md": "Notes.\n", "sources.md": "Sources.\n"})
    staged = found("--pre-commit")
    git("commit", "--quiet", "--message", "Add")
    assert found("--pre-commit", env=pushing("base")) == staged
    assert sorted(rule for rule, _ in staged) == ["L6", "R6"]


def test_a_push_is_judged_by_the_commit_that_it_records_for_a_research_submodule():
    git("init", "--quiet", ".research")
    commit_all(cwd=".research")
    write_tree(".", section("1-1-a"))
    commit_all(cwd=".research")
    commit_all()
    git("checkout", "--quiet", "HEAD~", cwd=".research")
    in_hook = pushing("base") | {"GIT_DIR": os.path.abspath(".git")}
    assert found("--pre-commit", env=in_hook) == [("R3", f"{SECTIONS}/1-1-a")]
    shutil.rmtree(".research")
    git("init", "--quiet", ".research")
    assert "lacks the recorded commit" in run("--pre-commit", env=in_hook).stdout
