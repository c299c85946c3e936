import os

import pytest
from verify.samples import PAGE, PATH, QUOTE, WRONG, cite_each, link, outcomes, pdf, unverified

from support import git, write_tree

IGNORED = "git ignores the file, so it isn't read"
OUTSIDE = "it names no file inside the project"
NO_FILE = "it names no file to read"


def test_files_in_the_project_are_read(repository):
    names = "out/run 1.txt", "pool.py", ".craft/research/topic/beside.log", "tracked.log"
    write_tree(".", dict.fromkeys(names, QUOTE) | {"a.html": PAGE, "a.pdf": pdf([QUOTE])})
    git("add", "tracked.log")
    write_tree(".", {".gitignore": "/tracked.log\n"})
    paths = "out/run%201.txt", "pool.py#L1-L2", "beside.log", "../../../a.html", "a.pdf"
    plain = "`pool.py:1`", "pool.py (lines 1-2)", "tracked.log", str(repository / "pool.py")
    cite_each([link(path, "local") for path in paths] + [f"{name} - local" for name in plain])
    assert outcomes(paths + plain) == dict.fromkeys(paths + plain, "found")


def test_a_short_file_that_lacks_the_quote_is_an_error(repository):
    write_tree(".", {"out.txt": "3 passed\n"})
    cite_each(["out.txt - local"])
    assert outcomes([1]) == {1: "V1 the quote is not in S1. No passage comes close"}


@pytest.mark.parametrize("is_repository", [True, False])
def test_what_may_be_secret_is_not_read(project, is_repository):
    if is_repository:
        git("init", "--quiet")
    for nested in ("vendor", "private"):
        git("init", "--quiet", nested)
    secrets = ".env", "../outside.txt", "vendor/.git/note", "vendor/own.key", "private/a.txt", "*"
    write_tree(".", dict.fromkeys(secrets, WRONG) | {"vendor/a.txt": QUOTE, "a.txt": QUOTE})
    write_tree(".", {".gitignore": ".env\nprivate/\n\\*\n", "vendor/.gitignore": "*.key\n"})
    write_tree(".", {"image.png": b"\x89PNG\xff", "empty.txt": ""})
    os.symlink(".env", "to-secret")
    os.symlink("../outside.txt", "to-outside")
    os.mkfifo("pipe")
    reasons = {
        "a.txt": None,
        "vendor/a.txt": None,
        ".env": IGNORED,
        "to-secret": IGNORED,
        "*": IGNORED,
        "vendor/.git/note": IGNORED,
        "vendor/own.key": IGNORED,
        "private/a.txt": IGNORED,
        "../../../../outside.txt": OUTSIDE,
        str(project.parent / "outside.txt"): OUTSIDE,
        str(project.parent / "absent.txt"): OUTSIDE,
        "to-outside": OUTSIDE,
        f"file://{project}/a.txt": "only http and https are fetched, not file",
        "pipe": NO_FILE,
        "vendor": NO_FILE,
        "a%00.txt": "the project has no such file",
        PATH: "it names the file that quotes it",
        "image.png": "it can't be read as utf-8 text",
        "empty.txt": "it has next to no text",
    }
    cite_each([link(path, "local") for path in reasons])
    assert outcomes(reasons) == unverified(reasons)


def test_without_git_no_file_is_read(repository):
    write_tree(".", {"out.txt": QUOTE})
    cite_each(["out.txt - local"])
    assert "since git may ignore it" in outcomes([1], env={"PATH": ""})[1]
