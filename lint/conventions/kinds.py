"""Which files could be ours, told from the path and a search of the bytes, with no parser loaded.

A hit here only earns a file its parse: the readers have the last word.
"""

import re
from functools import lru_cache
from typing import TYPE_CHECKING, Literal, NamedTuple

from research_lint.lint.conventions.branch.template import COUNT_KEYS
from research_lint.lint.core.spans import Span

if TYPE_CHECKING:
    from research_lint.lint.markdown.document import Document

Kind = Literal["log", "branch"]

SOURCE_INDEX = "_sources.md"
PLAN = "_plan.md"
CRAFT_FOLDER = "/.craft/research/"


class Unreadable(NamedTuple):
    """A file that no reader can be given."""

    at: Span | str
    reason: str
    is_ours: bool
    document: "Document | None" = None


def is_branch_by_path(path: str) -> bool:
    name = path.rpartition("/")[2]
    return CRAFT_FOLDER in f"/{path}" and re.match(r"[0-9]{2}-", name) is not None


@lru_cache(maxsize=1)
def _keys(yaml: str) -> set[str]:
    """The outer keys of frontmatter, valid YAML or not."""
    return set(re.findall(r"(?m)^[ \t]?[\"']?(\w+)[\"']?[ \t]*:", yaml))


def is_branch_frontmatter(yaml: str) -> bool:
    keys = _keys(yaml)
    return "branch" in keys and not keys.isdisjoint(COUNT_KEYS)


def is_sibling_frontmatter(yaml: str) -> bool:
    """Whether it is of one of the other files that the same workflow writes beside its branches."""
    named = [key for key in ("verdict", "sources_with_signal") if key in yaml]
    return bool(named) and not _keys(yaml).isdisjoint(named)


def may_be_log(data: bytes) -> bool:
    has_table = re.search(rb"\|[ \t]*#[ \t]*\|[ \t]*Source", data) is not None
    if has_table and (b"Research:" in data or b"Q&A" in data):
        return True
    entry = rb"#[ \t]+[*_]*[Qq][A-Za-z]*[ \t]?[#.-]?[0-9][^\r\n]*\s+(?:<!--|[#*_ ]*(?i:prompt))"
    has_other_mark = has_table or b"Research:" in data or b"Q&A" in data
    return has_other_mark and re.search(entry, data) is not None


def may_be_branch(data: bytes) -> bool:
    if b"---" in data[:64] and any(key.encode() in data for key in COUNT_KEYS):
        return True
    has_finding = re.search(rb"Finding[ \t]+#?[0-9]", data) is not None
    return has_finding and (b"_sources.md" in data or re.search(rb"S[0-9]", data) is not None)
