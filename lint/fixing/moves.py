"""Plans moves on a view of the folders, pass by pass, and joins each path's steps into one move."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from research_lint.lint.config.profile import Planner
from research_lint.lint.core.paths import ancestors, parent
from research_lint.lint.core.rule import Move, Rule
from research_lint.lint.core.violation import Violation
from research_lint.lint.engine.folders import check_paths
from research_lint.lint.fixing.text import MOST_PASSES
from research_lint.lint.project.discovery import Scope


class MovePlan(NamedTuple):
    moves: dict[str, str]
    """Where each moved path is now and where it ends, in an order in which they can be made."""
    files: dict[str, str]
    """The same for every file that moves with them."""
    fixed: list[tuple[str, Violation]]
    """Each violation, after the original path of the move that mends it."""


def relocate(path: str, moves: Mapping[str, str]) -> str:
    """Where `path` ends, by the nearest move of itself or of a folder above it."""
    for above in ancestors(path):
        if above in moves:
            return moves[above] + path[len(above) :]
    return path


def plan_moves(scope: Scope, rules: Sequence[Rule], planner: Planner, *, unsafe: bool) -> MovePlan:
    """Leaves `scope` and its project's listing as they will be after the moves."""
    listing = scope.project.listing
    origins: dict[str, str] = {}
    moved: set[str] = set()
    fixed = []
    for _ in range(MOST_PASSES):
        found = check_paths(scope, rules, planner)[0].found
        steps: list[Move] = []
        busy: set[str] = set()
        offered = [(v, fix) for v, fix in found if fix and v.is_fixable(unsafe=unsafe)]
        for violation, fix in sorted(offered, key=lambda pair: pair[0].path):
            paths = [path for move in fix.moves for path in move]
            if all(busy.isdisjoint(ancestors(path)) for path in paths):
                busy.update(paths)
                steps += fix.moves
                first = fix.moves[0].source
                fixed.append(
                    (
                        origins.get(first, first),
                        violation._replace(path=origins.get(violation.path, violation.path)),
                    )
                )
        if not steps:
            break
        # A rename in case alone goes first: another move would create its target as a parent.
        for source, target in sorted(steps, key=lambda step: step.target.count("/")):
            moved.add(origins.get(source, source))
            for path, kind in listing.below(source):
                new = target + path[len(source) :]
                origins[new] = origins.pop(path, path)
                if scope.paths.pop(path, None):
                    scope.paths[new] = kind
            listing.move(source, target)
            for folder in ancestors(parent(target)):
                scope.paths[folder] = "folder"
            for folder in ancestors(parent(source)):
                if not listing.kind(folder):
                    scope.paths.pop(folder, None)
    ends = sorted(origins.items(), key=lambda pair: (pair[0].count("/"), pair[0]))
    return MovePlan(
        {origin: end for end, origin in ends if origin in moved},
        {origin: end for end, origin in ends if listing.kind(end) != "folder"},
        fixed,
    )
