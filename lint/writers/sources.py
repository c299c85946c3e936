"""Writes a topic's `_sources.md`, or says where a branch leaves a source unclear."""

import os
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from research_lint.lint.conventions.branch import index
from research_lint.lint.conventions.branch.marks import SOURCE_INDEX
from research_lint.lint.conventions.branch.model import Branch
from research_lint.lint.conventions.kinds import Unreadable
from research_lint.lint.core.errors import LimitError, UsageError, reason
from research_lint.lint.core.io import read_bytes, write_atomically
from research_lint.lint.core.messages import plural
from research_lint.lint.core.paths import ancestors, join, parent
from research_lint.lint.core.rule import Edit
from research_lint.lint.engine.job import Job
from research_lint.lint.engine.load import read_file
from research_lint.lint.engine.run import Run
from research_lint.lint.fixing.edits import apply_edits
from research_lint.lint.markdown.document import Document
from research_lint.lint.project.project import Project


class UnclearSourcesError(Exception):
    """Its arguments name each place."""


class _Branch(NamedTuple):
    uses: list[index.Use]
    unclear: list[str]
    """Each as `:line: why`, to follow the path."""


def write_source_index(run: Run, topic: str) -> list[str]:
    """The lines that say what was done."""
    run.discover()
    scope, folder = run.discovery.locate(topic)
    project, target = scope.project, join(folder, SOURCE_INDEX)
    jobs = [
        job._replace(source_index=None)
        for job in sorted(run.jobs(scope), key=lambda job: job.path)
        if not job.source_index
        or job.source_index == target
        or parent(job.source_index) in {*ancestors(folder), ""}
    ]
    read = zip(jobs, run.map(partial(_read_branch, folder=folder), jobs), strict=True)
    branches = {job.path: branch for job, branch in read if branch}
    if not branches:
        raise UsageError(f"no branch file in {topic}")
    if places := [
        run.shown_path(project.root, path) + why
        for path, b in branches.items()
        for why in b.unclear
    ]:
        raise UnclearSourcesError(*places)
    name = run.shown_path(project.root, target)
    try:
        return _write(
            project, target, name, [use for branch in branches.values() for use in branch.uses]
        )
    except (OSError, UnicodeError, LimitError) as error:
        cause = reason(error) if isinstance(error, OSError) else str(error)
        raise UsageError(f"can't write {name}: {cause}") from error


def _read_branch(job: Job, folder: str) -> _Branch | None:
    model = read_file(job)
    if isinstance(model, Unreadable):
        return _Branch([], [f": {model.reason}"])
    if not isinstance(model, Branch):
        return None
    unclear = [f":{model.document.line_number(at)}: {why}" for at, why in sorted(_unclear(model))]
    return _Branch(
        [] if unclear else index.uses_in(model, job.path.removeprefix(f"{folder}/")), unclear
    )


def _unclear(branch: Branch) -> Iterator[tuple[int, str]]:
    known = branch.sources_by_number
    for finding in branch.findings:
        if finding.number is None:
            yield finding.heading.start, "this finding has no number"
        elif not finding.cited:
            yield finding.heading.start, f"{finding.name} has no Sources line with an S-ID"
    for start, _ in branch.headless:
        yield start, "this quote is in no finding"
    for conflict in branch.conflicts.entries:
        if not conflict.positions or not all(position.cited for position in conflict.positions):
            yield conflict.span[0], f"conflict {conflict.number} lacks a source for a position"
    for start, _ in branch.sources.unread:
        yield start, "this can't be read as a source"
    for source in branch.sources.entries:
        if known[source.number] is not source:
            yield source.span[0], f"S{source.number} is defined twice"
    for citer in branch.citers if not branch.sources.unread else ():
        for number, span in citer.mentions:
            if number not in known:
                yield span[0], f"S{number} is not in the Sources list"


def _write(project: Project, target: str, name: str, uses: list[index.Use]) -> list[str]:
    path = project.absolute(target)
    if not project.holds(target):
        raise OSError("it is a symlink to outside the project")
    old = read_bytes(path) if os.path.exists(path) else None
    text = "# Sources\n" if old is None else old.decode()
    document = Document(text)
    span = index.find_table(document)
    table, dropped = index.render_table(uses, document[span] if span else "")
    edit = Edit(span, table) if span else document.new_block(len(document.text), table)
    new = apply_edits(text, [edit])
    if not index.find_table(Document(new)):
        raise OSError("it ends in an open code fence, which would hide the table")
    count = plural(len({use.identity for use in uses}), "source")
    if new.encode() == old:
        return [f"{name} is up to date: {count}"]
    write_atomically(path, new.encode(), expected=old)
    return [
        f"Wrote {count} to {name}",
        *(f"Dropped a row that no branch cites: {row}" for row in dropped),
    ]
