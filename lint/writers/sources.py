"""Writes a topic's `_sources.md`, or says where a branch file leaves a source unclear."""

import os
import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from research_lint.lint.config.request import Request
from research_lint.lint.conventions.branch import index, source_index
from research_lint.lint.conventions.branch.marks import SOURCE_INDEX
from research_lint.lint.conventions.branch.model import Branch, Source
from research_lint.lint.conventions.topic.folders import may_be_branch_file
from research_lint.lint.core import limits
from research_lint.lint.core.convention import Unreadable
from research_lint.lint.core.errors import LimitError, UsageError, reason
from research_lint.lint.core.io import read_bytes, rewrite
from research_lint.lint.core.messages import plural
from research_lint.lint.core.paths import ancestors, join, parent
from research_lint.lint.engine.load import Loader, RecordedLookups
from research_lint.lint.engine.workers import map_files
from research_lint.lint.fixing.edits import apply_edits
from research_lint.lint.markdown.document import Document
from research_lint.lint.project.discovery import Projects
from research_lint.lint.project.project import Project
from research_lint.lint.writers.source_table import Use, update, uses_in


class UnclearSourcesError(Exception):
    """A finding's source can't be told. Each argument is one place, as `path:line: reason`."""


class _Branch(NamedTuple):
    uses: list[Use]
    unclear: list[str]
    """Each is `:line: reason`, and is printed after the file's path."""


def write_source_index(request: Request, topic: str) -> list[str]:
    """Create or update the index of the folder `topic`. Returns the lines to print."""
    scope, folder = Projects(request).locate(topic)
    scope.add_folder(folder)
    project, loader, target = scope.project, Loader(scope.project), join(folder, SOURCE_INDEX)
    # A folder below with an index of its own is another topic.
    own = {None, *(join(above, SOURCE_INDEX) for above in (*ancestors(folder), ""))}
    lookups = RecordedLookups(loader)
    paths = [p for p in sorted(scope.markdown_files()) if source_index(lookups, parent(p)) in own]
    read = zip(paths, map_files(partial(_read_branch, loader, folder), paths, request), strict=True)
    branches = {path: branch for path, branch in read if branch}
    if not branches:
        raise UsageError(f"no branch file in {topic}")
    if places := [project.shown(path) + why for path, b in branches.items() for why in b.unclear]:
        raise UnclearSourcesError(*places)
    name, covered = project.shown(target), set(branches)

    def is_left_out(path: str) -> bool:
        """Whether the file is there, but wasn't read as a branch file: it may be excluded."""
        return join(folder, path) not in covered and lookups.kind(join(folder, path)) == "file"

    try:
        uses = [use for branch in branches.values() for use in branch.uses]
        return _write(project, target, uses, is_left_out)
    except (OSError, UnicodeError, LimitError) as error:
        cause = reason(error) if isinstance(error, OSError) else str(error)
        raise UsageError(f"can't write {name}: {cause}") from error


def _read_branch(loader: Loader, folder: str, path: str) -> _Branch | None:
    model = loader.load(loader.file(path))
    if isinstance(model, Unreadable):
        is_branch = isinstance(model.model, Branch) if model.model else may_be_branch_file(path)
        return _Branch([], [f": {model.reason}"]) if is_branch else None
    if not isinstance(model, Branch):
        return None
    unclear = [f":{model.document.line_number(at)}: {why}" for at, why in sorted(_unclear(model))]
    return _Branch([] if unclear else uses_in(model, path.removeprefix(f"{folder}/")), unclear)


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
        elif source.number in branch.citations and (part := _unclear_part(branch, source)):
            yield source.span[0], f"the {part} of S{source.number} can't be read for sure"
    for citer in branch.citers if not branch.sources.unread else ():
        for number, span in citer.mentions:
            if number not in known:
                yield span[0], f"S{number} is not in the Sources list"


def _unclear_part(branch: Branch, source: Source) -> str:
    location = branch.document[source.location]
    before, _, after = location.rpartition(source.url) if source.url else (location, "", "")
    # An address that wasn't read as the URL. One in the title of a link is no rival.
    unread = after if "](" in before and source.url else before + after
    if re.search(r"://|\]\(" if not source.url else "://", unread):
        return "URL"
    # The type is read from the entry's end, which may be a remark. One oddity leaves no doubt.
    has_more_fields = re.search(r"\s[-–—|]+\s|[,;]", after) is not None
    oddities = [branch.type_of(source) is None, source.claims_span is None, has_more_fields]
    return "type" if not source.type or sum(oddities) > 1 else ""


def _write(
    project: Project, target: str, uses: list[Use], is_left_out: Callable[[str], bool]
) -> list[str]:
    path, name = project.absolute(target), project.shown(target)
    if why := project.why_not_writable(target):
        raise OSError(why)
    old = read_bytes(path) if os.path.exists(path) else None
    if old and len(old) > limits.FILE_BYTES:
        raise LimitError(f"it is larger than {limits.FILE_BYTES >> 20} MiB")
    text = "# Sources\n" if old is None else old.decode()
    document = Document(text)
    if document.merge_marker():
        raise OSError("it has unresolved merge markers: run `research-lint merge`")
    edits, remarks, count = update(document, uses, is_left_out)
    new = apply_edits(text, edits)
    if not index.read_tables(Document(new)):
        raise OSError("it ends in an open code fence or comment, which would hide the table")
    if new.encode() == old:
        return [f"{name} is up to date: {plural(count, 'source')}", *remarks]
    rewrite(path, old, new.encode())
    return [f"Wrote {plural(count, 'source')} to {name}", *remarks]
