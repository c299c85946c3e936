"""One `verify` run: read the branches, search their sources, and report through the engine."""

from collections import Counter
from typing import NamedTuple, get_args

from research_lint.lint.conventions.branch.model import Branch
from research_lint.lint.conventions.kinds import Unreadable
from research_lint.lint.core.errors import reason
from research_lint.lint.core.messages import plural
from research_lint.lint.core.rule import Rule
from research_lint.lint.core.violation import Report
from research_lint.lint.engine.check import filter_problems, result_of
from research_lint.lint.engine.job import Job, Result
from research_lint.lint.engine.load import read_file
from research_lint.lint.engine.run import Run
from research_lint.lint.verify.citations import Citation, citations
from research_lint.lint.verify.gathering import Access, Searches, gather
from research_lint.lint.verify.model import CheckedQuote, Verdict


class _File(NamedTuple):
    job: Job
    branch: Branch
    citations: list[Citation]


def verify(run: Run, access: Access) -> Report:
    files, failures = _read_branches(run)
    searches = gather([citation for file in files for citation in file.citations], access)
    verdicts: Counter[Verdict] = Counter()
    for file in files:
        quotes = [_checked(citation, searches) for citation in file.citations]
        verdicts.update(quote.verdict for quote in quotes)
        run.results[file.job.root][file.job.path] = _judge(file, quotes)
    note = (
        f"Looked for {plural(verdicts.total(), 'quote')}: {verdicts['found']} found, "
        f"{verdicts['not_found']} not found, {verdicts['unverified']} unverified."
    )
    counts = {verdict: verdicts[verdict] for verdict in get_args(Verdict)}
    return run.report(paths=False)._replace(notes=(note,), failures=tuple(failures), quotes=counts)


def _read_branches(run: Run) -> tuple[list[_File], list[str]]:
    """The branches, and what can't be read and has no violation to say so."""
    files, failures = [], []
    for scope in run.discover():
        project = scope.project
        results = run.results.setdefault(project.root, {})
        for job in run.jobs(scope):
            if not _quote_rules(job):
                continue
            model = read_file(job)
            if isinstance(model, Branch):
                files.append(_File(job, model, citations(project, job.path, model)))
            elif isinstance(model, Unreadable):
                results[job.path] = result_of(job, model)
                if model.is_ours and all(r.subject != "unreadable" for r in job.profile.rules):
                    failures.append(f"{run.shown_path(job.root, job.path)}: {model.reason}")
        failures += [
            f"{run.shown_path(project.root, folder)}: can't be listed: {reason(error)}"
            for folder, error in project.unlistable.items()
        ]
    return files, failures


def _quote_rules(job: Job) -> list[Rule]:
    return [rule for rule in job.profile.rules if rule.needs_sources]


def _checked(citation: Citation, searches: Searches) -> CheckedQuote:
    span, text, longest, places = citation
    outcomes = {}
    for number, place in places.items():
        outcomes[number], whole = searches[place, text], searches[place, longest]
        if outcomes[number].found and not whole.found:
            doubt = "it has the words up to an inner quotation mark, but not the rest of the line"
            outcomes[number] = whole._replace(doubt=doubt)
    return CheckedQuote(span, text, outcomes)


def _judge(file: _File, quotes: list[CheckedQuote]) -> Result:
    rules = _quote_rules(file.job)
    problems = [(rule, found) for rule in rules for quote in quotes for found in rule.check(quote)]
    # While a source is down, nobody can tell that a suppression is no longer needed.
    is_settled = all(quote.verdict != "unverified" for quote in quotes)
    found, baselined = filter_problems(file.job, file.branch, problems, rules if is_settled else [])
    return Result("branch", tuple(violation for violation, _ in found), baselined)
