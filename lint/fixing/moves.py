"""Plans moves on the project's view of its folders, and joins each path's steps into one move."""

from collections.abc import Container
from typing import NamedTuple

from research_lint.lint.core.paths import ancestors, parent
from research_lint.lint.core.rule import Move
from research_lint.lint.core.violation import Violation
from research_lint.lint.engine.check import Checker
from research_lint.lint.engine.folders import check_folders
from research_lint.lint.project.scope import Scope


class MovePlan(NamedTuple):
    moves: dict[str, str]
    """Where each moved path is now and where it ends, in an order in which they can be made."""
    files: dict[str, str]
    """The same for every file that moves with them."""
    fixed: list[Violation]


def plan_moves(
    scope: Scope, checker: Checker, *, unsafe: bool, held: Container[str] = ()
) -> MovePlan:
    """Leaves `scope` and its project's tree as they will be. The paths in `held` don't move."""
    tree = scope.project.tree
    made: set[tuple[str, str]] = set()
    fixed = []
    while True:
        steps: list[Move] = []
        busy: set[str] = set()
        for violation in sorted(check_folders(scope, checker).violations, key=lambda v: v.path):
            if not (violation.change and violation.is_fixable(unsafe=unsafe)):
                continue
            moves = violation.change.moves
            paths = [path for move in moves for path in move]
            # No path goes to one place twice, so two rules can't move it back and forth for ever.
            trips = [(tree.origin(source), target) for source, target in moves]
            is_allowed = made.isdisjoint(trips) and not any(origin in held for origin, _ in trips)
            if moves and is_allowed and all(busy.isdisjoint(ancestors(path)) for path in paths):
                busy.update(paths)
                made.update(trips)
                steps += moves
                fixed.append(violation._replace(path=tree.origin(violation.path)))
        if not steps:
            break
        # A rename in case alone goes first: another move would create its target as a parent.
        for source, target in sorted(steps, key=lambda step: step.target.count("/")):
            _move_in_scope(scope, source, target)
    checker.shared.clear()
    moved = {origin for origin, _ in made}
    ends = sorted(tree.origins.items(), key=lambda pair: (pair[0].count("/"), pair[0]))
    return MovePlan(
        {origin: end for end, origin in ends if origin in moved},
        {origin: end for end, origin in ends if tree.kind(end) != "folder"},
        fixed,
    )


def _move_in_scope(scope: Scope, source: str, target: str) -> None:
    tree = scope.project.tree
    for path, kind in tree.below(source):
        if scope.paths.pop(path, None):
            scope.paths[target + path[len(source) :]] = kind
    tree.move(source, target)
    for folder in ancestors(parent(target)):
        scope.paths[folder] = "folder"
    for folder in ancestors(parent(source)):
        if not tree.kind(folder):
            scope.paths.pop(folder, None)
