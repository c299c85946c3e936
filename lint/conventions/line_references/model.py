"""What was learnt about a note's line references. This is what the rule V6 is given."""

from typing import Literal, NamedTuple

from research_lint.lint.conventions.line_references.reader import Placed
from research_lint.lint.markdown.document import Document

State = Literal[
    "in place", "moved", "changed", "past the end", "uncommitted", "unresolved", "no history"
]


class Verdict(NamedTuple):
    state: State
    commit: str = ""
    """The commit that wrote the reference."""
    file: str = ""
    """The cited file's path today, from the repository's root. Empty if it was deleted."""
    shifts: tuple[int, ...] = ()
    """By how many lines each range has moved."""
    new_path: str = ""
    """What to write in place of the path, if that no longer names the file."""
    is_file_guessed: bool = False
    """The path was shortened, so the note may mean a file of another project."""
    is_version_guessed: bool = False
    """`commit` also changed the cited lines, so the note may mean the text before or after it."""
    cause: str = ""
    """Why there is no history."""
    length: int = 0
    """How many lines the file has, for a reference past its end."""


class CheckedReferences(NamedTuple):
    document: Document
    verdicts: list[tuple[Placed, Verdict]]
