"""git's merge driver. It gets one file's three versions, and leaves the result in ours."""

from collections.abc import Sequence
from pathlib import Path

from research_lint.lint.config.request import Request
from research_lint.lint.conventions.branch.marks import SOURCE_INDEX
from research_lint.lint.core.errors import explain
from research_lint.lint.core.io import rewrite
from research_lint.lint.core.paths import base_name, is_inside, is_markdown, parent
from research_lint.lint.project import git
from research_lint.lint.writers.merge import references
from research_lint.lint.writers.merge.branch import FINDING
from research_lint.lint.writers.merge.commits import Commits, files_in, find_commits
from research_lint.lint.writers.merge.index import rebuild
from research_lint.lint.writers.merge.layout import OURS, UnmergeableError, is_conflict, pick
from research_lint.lint.writers.merge.lines import Markers, merge_lines
from research_lint.lint.writers.merge.note import Merged
from research_lint.lint.writers.merge.repository import Repository


def drive(request: Request, files: Sequence[str], name: str) -> tuple[bool, list[str]]:
    """Whether the merge is clean, and the lines to print. `name` is the file's path in git."""
    texts = [Path(file).read_bytes() for file in files]
    markers = Markers.of(request.cwd, name)
    for theirs in git.their_names().values():
        markers = markers._replace(labels=(*markers.labels[:2], theirs))
    remarks = []
    # Whatever goes wrong here, git must not be left with our side alone in the file.
    try:
        merged = _merge(Repository(request), name, files, texts, markers)
    except Exception as error:
        why = error if isinstance(error, UnmergeableError) else explain(error)
        merged, remarks = None, [f"merged by lines: {why}"]
    merged = merged or Merged(*merge_lines(request.cwd, texts, markers), {}, remarks)
    rewrite(files[OURS], texts[OURS], merged.data)
    return merged.is_clean, [f"{name}: {line}" for line in merged.summary()]


def _merge(
    repository: Repository, name: str, files: Sequence[str], texts: list[bytes], markers: Markers
) -> Merged | None:
    merged = repository.merge(name, texts, markers)
    is_index = base_name(name) == SOURCE_INDEX
    if not merged or not merged.is_clean:
        return merged
    if not is_index and not any(merged.renumbered.values()):
        return merged
    root = repository.root
    objects = git.run(root, "hash-object", "--no-filters", "--", *files).split()
    commits = find_commits(
        root, name, [id if text else None for id, text in zip(objects, texts, strict=True)]
    )
    if is_index:
        if not commits:
            raise UnmergeableError("afterwards, `research-lint sources` rebuilds the table")
        topic = _merged_files(repository, commits, name, markers)
        data, remarks = rebuild(repository.checker, repository.path(name), merged.data, topic)
        return merged._replace(data=data, remarks=remarks)
    if commits and (stale := _stale_file(repository, commits, name, merged)):
        advice = f"{stale} has the old number: run `research-lint merge` to finish"
        return merged._replace(is_clean=False, remarks=[*merged.remarks, advice])
    left = references.left_in_other_files(repository, commits, name, merged.renumbered)
    return merged._replace(remarks=[*merged.remarks, *left])


def _merged_files(
    repository: Repository, commits: Commits, index: str, markers: Markers
) -> dict[str, bytes]:
    """The topic's files as this merge will leave them. git writes them only at its end."""
    root, found = repository.root, {}
    listings = [files_in(root, commit, parent(index)) for commit in commits]
    for name in {name for listing in listings for name in listing if is_markdown(name)} - {index}:
        objects = [listing.get(name) for listing in listings]
        if is_conflict(*objects) and all(objects[OURS:]):
            texts = [git.read_object(root, id) if id else b"" for id in objects]
            try:
                merged = repository.merge(name, texts, markers)
            except UnmergeableError:
                merged = None
            found[name] = merged.data if merged else merge_lines(root, texts, markers)[0]
        elif chosen := pick(*objects):
            found[name] = git.read_object(root, chosen)
    return {repository.path(name): data for name, data in found.items()}


def _stale_file(repository: Repository, commits: Commits, note: str, merged: Merged) -> str | None:
    """A file of theirs that refers to an old number. A driver may write only its own file."""
    root = repository.root
    notes = {repository.path(note): references.public_numbers(merged.renumbered)}
    for name in references.changed_by_them(root, commits):
        if base_name(name) != SOURCE_INDEX:
            theirs = references.text_in(root, commits.theirs, name)
            if references.follow(repository, commits, name, theirs, notes) != theirs:
                return name
        elif (
            FINDING in merged.renumbered
            and is_inside(note, parent(name))
            # git runs the driver on the index only if we changed it too.
            and files_in(root, commits.base, name) == files_in(root, commits.ours, name)
        ):
            return name
    return None
