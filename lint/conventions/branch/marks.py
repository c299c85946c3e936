"""Whether a file may be a branch file, from its path or its bytes. It loads no parser."""

import re
from functools import lru_cache

from research_lint.lint.conventions.branch.template import COUNT_KEYS
from research_lint.lint.core.paths import base_name, parent

SOURCE_INDEX = "_sources.md"
PLAN = "_plan.md"
CRAFT_FOLDER = "/.craft/research/"


def is_craft_topic(folder: str) -> bool:
    return f"/{parent(folder)}/".endswith(CRAFT_FOLDER)


def is_branch_by_path(path: str) -> bool:
    name = base_name(path)
    return CRAFT_FOLDER in f"/{path}" and re.match(r"[0-9]{2}-", name) is not None


@lru_cache(maxsize=1)
def _keys(yaml: str) -> set[str]:
    """The outer keys of frontmatter, valid YAML or not."""
    return set(re.findall(r"(?m)^[ \t]?[\"']?(\w+)[\"']?[ \t]*:", yaml))


def is_branch_frontmatter(yaml: str) -> bool:
    keys = _keys(yaml)
    return "branch" in keys and not keys.isdisjoint(COUNT_KEYS)


def is_sibling_frontmatter(yaml: str) -> bool:
    """Whether it belongs to a verification or a review, which lie beside the branch files."""
    named = [key for key in ("verdict", "sources_with_signal") if key in yaml]
    return bool(named) and not _keys(yaml).isdisjoint(named)


def may_be_branch(data: bytes) -> bool:
    if (opener := data.find(b"---", 0, 64)) >= 0:
        closer = re.compile(rb"\n---\r?\n").search(data, opener)
        frontmatter = data[: closer.start()] if closer else data
        if b"branch" in frontmatter and any(key.encode() in frontmatter for key in COUNT_KEYS):
            return True
    has_finding = b"Finding" in data and re.search(rb"Finding[ \t]+#?[0-9]", data) is not None
    return has_finding and (b"_sources.md" in data or re.search(rb"S[0-9]", data) is not None)
