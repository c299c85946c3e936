"""What a topic's branch files and verifications say, reduced to what the other files must match."""

import re
from typing import NamedTuple

from research_lint.lint.conventions.branch.model import Branch
from research_lint.lint.conventions.branch.urls import is_url, url_identity
from research_lint.lint.conventions.topic.folders import files_of, may_be_branch_file
from research_lint.lint.core.convention import Lookups
from research_lint.lint.core.paths import base_name


class Summary(NamedTuple):
    """One branch file. A topic may have thousands, so their models aren't kept."""

    findings: set[int]
    marked: int
    """How many findings are marked INSUFFICIENT_EVIDENCE."""
    unbacked: int
    """How many more should be."""
    conflicts: list[list[str]]
    """The quotes of each conflict that has two or more."""
    listed: list[str]
    """The URL of each source, or an empty string for one without."""
    cited: set[str]
    """The identities of the URLs that a finding or a conflict cites."""
    has_all_findings: bool
    has_all_conflicts: bool
    has_all_sources: bool
    """Each of these three is false if a line that it rests on wasn't understood."""


UNREAD = Summary(set(), 0, 0, [], [], set(), False, False, False)
"""Stands for a file that has a branch file's name, but is empty or can't be read."""


def summary_of(project: Lookups, path: str) -> Summary | None:
    """None if the file is no branch file. Call it through `project.once`."""
    branch = project.model(path)
    if not isinstance(branch, Branch):
        return UNREAD if branch is None and may_be_branch_file(path) else None
    if branch.is_empty:
        return UNREAD
    document, is_sure, sources = branch.document, not branch.rests_on_guess, branch.sources
    findings = {f.number for f in branch.findings if f.number is not None}
    conflicts = [
        [document[quote] for position in conflict.positions for quote in position.quotes]
        for conflict in branch.conflicts.entries
        if is_sure and sum(bool(position.quotes) for position in conflict.positions) >= 2
    ]
    urls = [(s.number, s.url if is_url(s.url) else "") for s in sources.entries]
    return Summary(
        findings,
        sum(finding.mark is not None for finding in branch.findings) if is_sure else 0,
        len(branch.unbacked),
        conflicts,
        [url for _, url in urls],
        {url_identity(url) for number, url in urls if url and number in branch.citations},
        is_sure and branch.findings_complete and len(findings) == len(branch.findings),
        is_sure and branch.conflicts_complete and len(conflicts) == len(branch.conflicts.entries),
        is_sure and sources.complete,
    )


def branches_of(project: Lookups, topic: str) -> dict[str, Summary]:
    """By their paths in the topic. Call it through `project.once`."""
    paths = (path for path in files_of(project, topic) if not base_name(path).startswith("_"))
    summaries = ((path, project.once(summary_of, path)) for path in paths)
    return {path.removeprefix(f"{topic}/"): summary for path, summary in summaries if summary}


def family(path: str) -> str:
    """`02-x` for `02-x.md`, `02-x--deep.md` and every file in `02-x/`: one line of research."""
    return re.sub(r"(?i)(?:--deep[\w-]*)?(?:\.md|\.markdown)?\Z", "", path.partition("/")[0])


def is_sub_branch(path: str) -> bool:
    """Whether it was added to a branch's folder, which the workflow does without a new plan."""
    name = base_name(path)
    return "/" in path and name.lower() != "readme.md" and family(name) != family(path)
