import os

import pytest

from support import LOG, section, swap, write_tree

AWKWARD = {
    "newline": "a\n::error::b\r\n\n# c",
    "command": "::error::a, b=c ##[error]d",
    "percent": "100% %0A %25 ?#",
    "markup": "<img src=x> & `a` ``` | *b* [c](d) {0} \\ @e ]]>",
    "escape": "a\x1b[31m\x07\x7f\x9b\u202e\u2028\uffff",
    "not UTF-8": os.fsdecode(b"caf\xe9"),
    "Japanese": "調査 😀",
}


@pytest.fixture(params=AWKWARD.values(), ids=AWKWARD)
def awkward(request, repository):
    """A section and a log named for this text, which the log also shows on a faulty line."""
    name = request.param
    words = "".join(name.encode(errors="replace").decode().splitlines())
    log = swap(LOG, "### Q2", f"### Q2 x{words}")
    write_tree(repository, {"d": "", "x": ""})  # What the markup links to.
    try:
        write_tree(repository, section(f"01-2-X{name}") | {f"{name}.md": log})
    except OSError:
        pytest.skip("this file system refuses the name")
    return name


@pytest.fixture
def drift(repository):
    """A folder's error, a line's error and a warning."""
    log = swap(LOG, "### Q2", "### Q3")
    unused = "<!-- research-lint: ignore-file L4 -->\n" + swap(LOG, "auth", "old")
    files = section("1-2-core") | {"notes/auth.md": log, "notes/old.md": unused}
    write_tree(repository, files)
    return repository
