"""Runs the path rules on a project's folders."""

import os
from collections import Counter, defaultdict
from collections.abc import Sequence

from research_lint.lint.config.profile import Planner
from research_lint.lint.conventions.kinds import Unreadable
from research_lint.lint.conventions.storage.layout import Layout
from research_lint.lint.core.errors import reason
from research_lint.lint.core.paths import ancestors, is_inside, parent, posix
from research_lint.lint.core.rule import Move, Problem, Rule
from research_lint.lint.engine.check import Found, Outcome, split_known, to_violation, without_fix
from research_lint.lint.project.discovery import Scope
from research_lint.lint.project.project import Project


def check_paths(scope: Scope, rules: Sequence[Rule], planner: Planner) -> tuple[Outcome, int]:
    """The path violations, and the number of sections that were checked."""
    project = scope.project
    layout = Layout(project.listing.entries, scope.paths)
    by_path: defaultdict[str, list[tuple[str, Problem]]] = defaultdict(list)
    for rule in rules:
        if rule.subject == "storage" and (layout.trees or layout.outside):
            for problem in rule.check(layout):
                if problem.at not in project.unlistable or not problem.about:
                    by_path[str(problem.at)].append((rule.id, problem))
        elif rule.subject == "unreadable":
            for folder, error in project.unlistable.items():
                if folder in scope.paths:
                    is_ours = any(tree.path in ancestors(folder) for tree in layout.trees)
                    file = Unreadable(folder, f"can't be listed: {reason(error)}", is_ours)
                    by_path[folder] += [(rule.id, problem) for problem in rule.check(file)]
    found: list[Found] = []
    baselined = 0
    # What a symlinked `.research` leads to is in its right place already.
    stores = [posix(os.path.realpath(project.absolute(link))) for link in scope.linked_roots()]
    for path, problems in by_path.items():
        if any(
            is_inside(project.absolute(path), store) and store != project.root for store in stores
        ):
            continue
        if path and project.is_excluded(path, is_folder=project.listing.kind(path) != "file"):
            continue
        profile, known = planner.for_path(project, path)
        running = {rule.id: rule for rule in profile.rules}
        here = [
            Found(to_violation(running[id], p, path), p.fix) for id, p in problems if id in running
        ]
        new, old = split_known(here, known)
        found += new
        baselined += len(old)
    return Outcome(_without_blocked_moves(project, found), baselined), len(layout.sections)


def _without_blocked_moves(project: Project, found: list[Found]) -> list[Found]:
    """No move goes onto a name that exists or that another move wants, or through a symlink."""
    moves = {move for _, fix in found if fix for move in fix.moves}
    wanted = Counter(move.target for move in moves)

    def is_blocked(move: Move) -> bool:
        kind_of = project.listing.kind
        above = {*ancestors(parent(move.source)), *ancestors(parent(move.target))}
        return (
            wanted[move.target] > 1
            or kind_of(move.target) is not None
            or move.source in ancestors(move.target)
            or any(kind_of(folder) not in ("folder", None) for folder in above)
        )

    return [without_fix(f) if f.fix and any(map(is_blocked, f.fix.moves)) else f for f in found]
