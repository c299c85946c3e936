"""Makes what their side wrote in other files follow a renumbered entry or finding."""

import posixpath
import re
from collections.abc import Iterator, Mapping
from urllib.parse import unquote

from research_lint.lint.core.convention import Unreadable
from research_lint.lint.core.paths import base_name, is_markdown, parent
from research_lint.lint.core.rule import Edit
from research_lint.lint.core.spans import Span, holds
from research_lint.lint.fixing.edits import apply_edits
from research_lint.lint.markdown.document import Document, normalise
from research_lint.lint.markdown.frontmatter import read_frontmatter
from research_lint.lint.markdown.links import Link, find_links
from research_lint.lint.project import git
from research_lint.lint.writers.merge.branch import FINDING
from research_lint.lint.writers.merge.commits import Commits, files_in
from research_lint.lint.writers.merge.log import ENTRY
from research_lint.lint.writers.merge.repository import Repository

Renumbered = Mapping[str, Mapping[int, int]]


def public_numbers(renumbered: Renumbered) -> Mapping[int, int]:
    """The new numbers that other files can refer to. A file has entries or findings, not both."""
    return renumbered.get(ENTRY) or renumbered.get(FINDING) or {}


def changed_by_them(root: str, commits: Commits) -> list[str]:
    changes = git.changes(root, commits.base, commits.theirs)
    return [path for _, _, path in changes if path and is_markdown(path)]


def text_in(root: str, commit: str, path: str) -> bytes:
    """Empty if the commit has no such file."""
    found = files_in(root, commit, path).get(path)
    return git.read_object(root, found) if found else b""


def follow(
    repository: Repository, commits: Commits, name: str, data: bytes, notes: Renumbered
) -> bytes:
    """`data`, the text of the file `name`, with new numbers on the lines that they added.

    `notes` has the new numbers by the note's path.
    """
    path, loader = repository.path(name), repository.checker
    if path in notes or not any(base_name(note) in unquote(data) for note in notes):
        return data
    loaded = loader.parse(loader.file(path), data)
    if isinstance(loaded, Unreadable):
        return data
    document = loaded.document if loaded else Document(data.decode())
    verbatim = loaded.verbatim() if loaded else []
    ours, theirs = (
        set(normalise(text_in(repository.root, commit, name).decode(errors="replace")).split("\n"))
        for commit in (commits.ours, commits.theirs)
    )
    added = theirs - ours
    edits = [
        Edit(digits, str(new))
        for note, digits in _references(document, path, notes)
        if (new := notes[note].get(int(document[digits])))
        and document[document.line_at(digits[0])] in added
        and not holds(verbatim, digits[0])
    ]
    return apply_edits(data.decode(), edits).encode()


def _references(
    document: Document, path: str, notes: Mapping[str, object]
) -> Iterator[tuple[str, Span]]:
    """Each number that names a part of one of the `notes`, with that note."""

    def target(address: str) -> str:
        name = unquote(address.partition("#")[0])
        return posixpath.normpath(posixpath.join(parent(path), name)).lstrip("/")

    def is_wanted(link: Link) -> bool:
        return target(link.address) in notes

    text = document.text
    for link in find_links(document, is_wanted):
        start, end = link.span
        anchor = re.compile(r"#(?:q|finding-)([0-9]{1,9})\b").search(text, start, end)
        label = re.compile(r"\b(?:Q|Finding )([0-9]{1,9})\b[^\[\]\n]*\]\(<?\Z")
        for found in (anchor, label.search(text, max(start - 200, 0), start)):
            if found:
                yield target(link.address), found.span(1)
    # A verification names its finding in its frontmatter.
    if "finding" in text and (frontmatter := read_frontmatter(document)):
        file, finding = frontmatter.only("branch"), frontmatter.only("finding")
        digits = finding and re.compile("[0-9]{1,9}").search(text, *finding.span)
        if file and digits and target(file.value) in notes:
            yield target(file.value), digits.span()
