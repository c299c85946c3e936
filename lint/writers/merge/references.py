"""Makes what their side wrote in other files follow a renumbered entry or finding."""

import posixpath
import re
from collections.abc import Iterator, Mapping
from urllib.parse import unquote

from research_lint.lint.conventions.branch.marks import SOURCE_INDEX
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
from research_lint.lint.writers.merge.commits import Commits, files_in, last_to_be_picked
from research_lint.lint.writers.merge.leftovers import leftovers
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


def left_in_other_files(
    repository: Repository, commits: Commits | None, note: str, renumbered: Renumbered
) -> Iterator[str]:
    """A line for each place of theirs that may have an old number of `note` after `follow`."""
    if not any(renumbered.values()) or base_name(note) == SOURCE_INDEX:
        return
    if commits is None:
        yield "check other files for the old numbers"
        return
    root, loader, notes = repository.root, repository.checker, {repository.path(note): None}
    last = last_to_be_picked(root) or commits.theirs
    own_name = rf"\bBranch [0-9]|{re.escape(base_name(note).removesuffix('.md'))}"
    for name in changed_by_them(root, commits._replace(theirs=last)):
        if name == note or base_name(name) == SOURCE_INDEX:
            continue
        path, data = repository.path(name), text_in(root, last, name)
        loaded = loader.parse(loader.file(path), data)
        if isinstance(loaded, Unreadable):
            continue
        document = loaded.document if loaded else Document(data.decode(errors="replace"))
        ours = text_in(root, commits.ours, name).decode(errors="replace")
        # `follow` doesn't see what a later commit adds.
        now = set(
            normalise(text_in(root, commits.theirs, name).decode(errors="replace")).split("\n")
        )
        linked = (digits for _, digits in _references(document, path, notes))
        updated = [digits for digits in linked if document[document.line_at(digits[0])] in now]
        # In a log or a branch file, a number is that file's own unless the line names another.
        clue = own_name if loaded and loaded.kind in ("log", "branch") else ""
        verbatim = loaded.verbatim() if loaded else []
        for line, text in leftovers(document, verbatim, ours, renumbered, updated, clue):
            yield f"check the old number in their {repository.shown(name)}:{line}: {text}"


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
