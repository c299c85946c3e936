"""The real pages that `verify_accuracy.py` measures on, and their text as other tools extract it.

The pages are read from clones, and stay outside this project.
"""

import re
import subprocess
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

import trafilatura

# The kind of page, the repository, and the paths in it. The first line that matches a path wins.
SOURCES = (
    ("Wikipedia", "readability", r"test/test-pages/wikipedia[^/]*/source\.html"),
    ("News and blogs", "readability", r"test/test-pages/[^/]+/source\.html"),
    ("News and blogs", "trafilatura", r"tests/eval/[^/]+\.html"),
    ("RFCs", "httpwg.github.io", r"specs/rfc\d+\.html"),
    ("Papers", "science-parse", r"core/src/test/resources/[^/]+\.pdf"),
    ("Code and its docs", "trafilatura", r"trafilatura/[^/]+\.py|docs/[^/]+\.rst"),
    ("Code and its docs", "readability", r"[^/]+\.(?:js|md)"),
    ("Code and its docs", "science-parse", r".+/main/.+\.(?:java|scala)"),
)


class Page(NamedTuple):
    kind: str
    name: str
    body: bytes

    @property
    def content_type(self) -> str:
        if self.name.endswith(".pdf"):
            return "application/pdf"
        media_type = "text/html" if self.name.endswith(".html") else "text/plain"
        # Many pages were saved as UTF-8 and still declare the charset that they were served in.
        is_utf8 = self.body.decode(errors="ignore").encode() == self.body
        return f"{media_type}; charset=utf-8" if is_utf8 else media_type


def read_pages(clones: Path, half: str) -> list[Page]:
    """One half of the pages, chosen by a hash of each name: `tuning` or `held-out`."""
    pages: dict[str, Page] = {}
    for kind, repository, pattern in SOURCES:
        git = "git", "-C", str(clones / repository)
        for path in _output(*git, "ls-tree", "-rz", "--name-only", "HEAD").decode().split("\0"):
            name = f"{repository}/{path}"
            is_tuning = sha256(name.encode()).digest()[0] % 2 == 0
            if re.fullmatch(pattern, path) and is_tuning == (half == "tuning"):
                pages.setdefault(name, Page(kind, name, _output(*git, "show", f"HEAD:{path}")))
    return [page for page in pages.values() if page.body]


def paragraphs(page: Page) -> list[str]:
    if page.name.endswith(".pdf"):
        blocks = re.split("\n\n|\f", _output("pdftotext", "-", "-", stdin=page.body).decode())
    elif page.name.endswith(".html"):
        text = trafilatura.extract(page.body, include_tables=False, include_comments=False)
        blocks = (text or "").split("\n")
    else:
        # A person who quotes a comment leaves out the `#` or `*` that starts each of its lines.
        text = re.sub(r"(?m)^[ \t]*(?:#|//|\*)(?=\s)", "", page.body.decode())
        blocks = re.split(r"\n\s*\n", text)
    return [" ".join(block.split()) for block in blocks if block.strip()]


def _output(*command: str, stdin: bytes = b"") -> bytes:
    return subprocess.run(command, input=stdin, capture_output=True).stdout
