"""One `verify` run: read the branch files, search their sources, and report through the engine."""

from collections import Counter
from typing import NamedTuple, get_args

from research_lint.lint.config.request import Request
from research_lint.lint.conventions.branch.evidence import CheckedBranch, Verdict
from research_lint.lint.conventions.branch.model import Branch
from research_lint.lint.core.convention import Note, Unreadable
from research_lint.lint.core.errors import UsageError
from research_lint.lint.core.messages import plural
from research_lint.lint.core.paths import parent
from research_lint.lint.core.violation import Report
from research_lint.lint.engine.run import check_projects, combine, open_projects
from research_lint.lint.project.scope import Scope
from research_lint.lint.verify.checking import check_branches
from research_lint.lint.verify.citations import Citations, citations
from research_lint.lint.verify.locking import open_lock, update_lock
from research_lint.lint.verify.model import Access


class Verified(NamedTuple):
    report: Report
    projects: list[tuple[Scope, Report]]
    is_cut_off: bool
    """Whether a quote needed the web, and no host could be reached."""


class _Cited(NamedTuple):
    files: dict[tuple[str, str], Citations]
    """By each branch file's project root and path."""
    roots: dict[str, bool]
    """The projects, and whether every note in each could be read."""


def verify(request: Request, access: Access, *, lock: bool = False) -> Verified:
    """With `lock`, record what was found in each project's lock."""
    cited = _citations(request)
    locks = {root: open_lock(root, request.changed_since, repair=lock) for root in cited.roots}
    checked = check_branches(list(cited.files.values()), locks, access)
    branches = dict(zip(cited.files, checked.branches, strict=True))

    def checked_branch(note: Note) -> tuple[list[CheckedBranch], bool]:
        found = branches.get((note.file.project.root, note.file.path))
        return ([found], found.is_settled) if found else ([], True)

    subjects = {**request.subjects, "quote": checked_branch}
    projects = check_projects(request._replace(subjects=subjects, use_workers=False))
    verdicts = Counter(quote.verdict for branch in checked.branches for quote in branch.quotes)
    remarks = [
        f"Looked for {plural(verdicts.total(), 'quote')}: {verdicts['found']} found, "
        f"{verdicts['not_found']} not found, {verdicts['unverified']} unverified."
    ]
    for root in locks if lock and not checked.is_cut_off else ():
        # An entry is unused only if no file of the project needs it, whatever this run covers.
        whole = _citations(request._replace(paths=[root], changed_since=None), every_file=True)
        users = [file for file in (cited.files | whole.files).values() if file.root == root]
        is_complete = whole.roots.get(root, False)
        remarks.append(update_lock(root, locks[root], checked.seen, users, prune=is_complete))
    report = combine(request, projects)
    report = report._replace(
        # A note that can't be read fails the run even if E1 is off.
        failures=report.unchecked,
        unchecked=(),
        quotes={verdict: verdicts[verdict] for verdict in get_args(Verdict)},
        remarks=(*report.remarks, *remarks),
    )
    return Verified(report, projects, checked.is_cut_off)


def _citations(request: Request, *, every_file: bool = False) -> _Cited:
    """`every_file` includes the files for which no rule about quotes is selected."""
    cited, has_rules = _Cited({}, {}), every_file
    for scope, checker in open_projects(request):
        project, paths = scope.project, scope.markdown_files()
        cited.roots[project.root] = not project.tree.unlistable
        for folder in {*map(parent, paths)} or {""}:
            profile = project.profiles.of(project.settings(folder))
            has_rules |= any(r.command == "verify" for rules in profile.values() for r in rules)
        for path in (path for path in paths if every_file or "quote" in project.profile(path)):
            loaded = checker.load(checker.file(path))
            if isinstance(loaded, Branch):
                cited.files[project.root, path] = citations(project, path, loaded)
            elif isinstance(loaded, Unreadable) and loaded.is_ours:
                cited.roots[project.root] = False
    if not has_rules:
        raise UsageError("no rule of `verify` is selected. Add V to `select`, or pass --select V")
    return cited
