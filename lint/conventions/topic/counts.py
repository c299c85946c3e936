"""The values that each count in a plan's frontmatter may have."""

import math
from collections.abc import Collection
from typing import NamedTuple

from research_lint.lint.conventions.branch.template import MARK
from research_lint.lint.conventions.topic.contents import UNREAD, family, is_sub_branch
from research_lint.lint.conventions.topic.plan import Plan
from research_lint.lint.conventions.topic.verification import verifications_of
from research_lint.lint.conventions.topic.wording import comparable


class Count(NamedTuple):
    """The bounds differ where the workflow allows two ways to count, or a file wasn't read."""

    least: int
    most: float
    right: int | None
    """The number to write, if there is only one."""


def _between(least: int, most: float) -> Count:
    return Count(least, most, least if least == most else None)


def branches(plan: Plan) -> Count:
    """A deep file and a graduated branch's folder may count with their branch, or apart."""
    read = (path for path, branch in plan.branches.items() if branch is not UNREAD)
    families = {family(path) for path in read if not is_sub_branch(path) or path[0].isdigit()}
    return _between(len(families), len(plan.branches))


def total_sources(plan: Plan) -> Count:
    """Two spellings of a URL, a source without one and an uncited source may each count, or not."""
    least = len({url for branch in plan.synthesized.values() for url in branch.cited})
    listed = [url for branch in plan.branches.values() for url in branch.listed]
    is_whole = all(branch.has_all_sources for branch in plan.branches.values())
    return _between(least, len(set(listed) - {""}) + listed.count("") if is_whole else math.inf)


def conflicts(plan: Plan) -> Count:
    """The synthesizer adds those that the researchers missed, so there is no upper bound."""
    declared = [quotes for branch in plan.synthesized.values() for quotes in branch.conflicts]
    least = len({frozenset(map(comparable, quotes)) for quotes in declared})
    is_whole = all(branch.has_all_conflicts for branch in plan.branches.values())
    has_no_other = least == len(declared) == len(plan.conflicts)
    return Count(least, math.inf, least if is_whole and has_no_other else None)


def insufficient_evidence_findings(plan: Plan) -> Count:
    """The synthesizer may mark more findings, and then says so in the plan."""
    every = plan.branches.values()
    least = sum(branch.marked for branch in plan.synthesized.values())
    if not all(branch.has_all_findings for branch in every):
        return Count(least, math.inf, None)
    may_be_more = sum(branch.marked + branch.unbacked for branch in every) > least
    is_only = not may_be_more and MARK not in plan.document.text[plan.document.body[0] :]
    return Count(least, sum(len(branch.findings) for branch in every), least if is_only else None)


def verdicts(plan: Plan, counted: Collection[str]) -> Count:
    """A finding that was verified twice may count once or twice, under either verdict."""
    given: dict[object, set[str]] = {}
    most = 0
    for verification in verifications_of(plan.file.project, plan.topic):
        if not verification or not verification.verdict:
            most += 1
            continue
        branch, numbers = verification.branch, verification.findings
        most += max(len(numbers), 1) if verification.verdict in counted else 0
        finding = (branch[0], numbers[0]) if branch and numbers else verification
        given.setdefault(finding, set()).add(verification.verdict)
    return _between(sum(all(v in counted for v in found) for found in given.values()), most)
