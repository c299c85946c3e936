"""One `verify` run: read the branch files, search their sources, and report through the engine."""

from collections import Counter
from typing import get_args

from research_lint.lint.config.request import Request
from research_lint.lint.conventions.branch.model import Branch
from research_lint.lint.core.convention import Note
from research_lint.lint.core.errors import UsageError
from research_lint.lint.core.messages import plural
from research_lint.lint.core.paths import parent
from research_lint.lint.core.violation import Report
from research_lint.lint.engine.run import check_projects, combine, open_projects
from research_lint.lint.project.scope import Scope
from research_lint.lint.verify.citations import Citation, citations
from research_lint.lint.verify.gathering import Access, Searches, gather
from research_lint.lint.verify.model import CheckedQuote, Verdict


def verify(request: Request, access: Access) -> tuple[Report, list[tuple[Scope, Report]]]:
    """The whole run's report, and each project's."""
    cited = _citations(request)
    searches = gather([citation for some in cited.values() for citation in some], access)
    quotes = {file: [_checked(one, searches) for one in some] for file, some in cited.items()}

    def quotes_in(note: Note) -> tuple[list[CheckedQuote], bool]:
        found = quotes.get((note.file.project.root, note.file.path), [])
        # While a source is down, nobody can tell that a suppression is no longer needed.
        return found, all(quote.verdict != "unverified" for quote in found)

    projects = check_projects(request._replace(subjects={"quote": quotes_in}, use_workers=False))
    verdicts = Counter(quote.verdict for some in quotes.values() for quote in some)
    remark = (
        f"Looked for {plural(verdicts.total(), 'quote')}: {verdicts['found']} found, "
        f"{verdicts['not_found']} not found, {verdicts['unverified']} unverified."
    )
    report = combine(request, projects)
    counts = {verdict: verdicts[verdict] for verdict in get_args(Verdict)}
    # A note that can't be read fails the run even if E1 is off.
    report = report._replace(failures=report.unchecked, unchecked=(), quotes=counts)
    return report._replace(remarks=(*report.remarks, remark)), projects


def _citations(request: Request) -> dict[tuple[str, str], list[Citation]]:
    """Each branch file's quotes, by its project's root and its path."""
    cited, has_rules = {}, False
    for scope, checker in open_projects(request):
        project, paths = scope.project, scope.markdown_files()
        for folder in {*map(parent, paths)} or {""}:
            profile = project.profiles.of(project.settings(folder))
            has_rules |= any(r.command == "verify" for rules in profile.values() for r in rules)
        for path in (path for path in paths if "quote" in project.profile(path)):
            loaded = checker.load(checker.file(path))
            if isinstance(loaded, Branch):
                cited[project.root, path] = citations(project, path, loaded)
    if not has_rules:
        raise UsageError("no rule of `verify` is selected. Add V to `select`, or pass --select V")
    return cited


def _checked(citation: Citation, searches: Searches) -> CheckedQuote:
    span, text, longest, places = citation
    outcomes = {}
    for number, place in places.items():
        outcomes[number], whole = searches[place, text], searches[place, longest]
        if outcomes[number].found and not whole.found:
            doubt = "it has the words up to an inner quotation mark, but not the rest of the line"
            outcomes[number] = whole._replace(doubt=doubt)
    return CheckedQuote(span, text, outcomes)
