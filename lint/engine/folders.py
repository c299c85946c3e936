"""Runs the rules of the conventions that are about folders."""

from collections import Counter, defaultdict

from research_lint.lint.core.convention import Unreadable
from research_lint.lint.core.errors import reason
from research_lint.lint.core.paths import ancestors, parent
from research_lint.lint.core.rule import Move, Problem, Rule
from research_lint.lint.core.violation import Checked, Report, Violation
from research_lint.lint.engine.baseline import split_known
from research_lint.lint.engine.check import Checker
from research_lint.lint.engine.load import RecordedLookups
from research_lint.lint.engine.placing import to_violation
from research_lint.lint.project.scope import Scope
from research_lint.lint.project.tree import Tree


def check_folders(scope: Scope, checker: Checker) -> Report:
    project, tree = scope.project, scope.project.tree
    registry = project.request.registry
    problems: defaultdict[str, list[tuple[Rule, Problem]]] = defaultdict(list)
    counts: Counter[object] = Counter()
    has_folders = any(path and kind == "folder" for path, kind in scope.paths.items())
    for convention in registry.conventions if has_folders else ():
        rules = [rule for rule in project.profiles.rules if rule.subject == convention.name]
        if rules and convention.read_folders:
            model = convention.read_folders(RecordedLookups(checker), scope.paths)
            counts[convention.counted_as] += model.count
            for rule in rules:
                for problem in rule.check(model):
                    # A file can't be said to be missing from a folder that can't be listed.
                    if not (problem.about and problem.at in tree.unlistable):
                        problems[str(problem.at)].append((rule, problem))
    unlistable = {path: error for path, error in tree.unlistable.items() if path in scope.paths}
    for path, error in unlistable.items():
        folder = Unreadable(path, f"can't be listed: {reason(error)}", tree.research.include(path))
        for rule in (rule for rule in registry.rules if rule.subject == "unreadable"):
            problems[path] += [(rule, problem) for problem in rule.check(folder)]
    found: list[Violation] = []
    baselined = 0
    for path, pairs in problems.items():
        is_folder = tree.kind(path) != "file"
        if not (path and project.is_excluded(path, is_folder=is_folder)):
            profile = project.profile(path, is_folder=is_folder)
            running = {rule.id: rule for rules in profile.values() for rule in rules}
            here = [to_violation(running[r.id], p, path) for r, p in pairs if r.id in running]
            new, old = split_known(here, checker.baselines.skipped(path))
            found += new
            baselined += len(old)
    unchecked = tuple(
        f"{project.shown(path)} was not checked: it can't be listed: {reason(unlistable[path])}"
        for path in unlistable.keys() - {violation.path for violation in found}
    )
    checked = Checked.of(registry.nouns, (counts[noun] for noun in registry.nouns))
    return Report(_without_blocked_moves(tree, found), checked, baselined, unchecked=unchecked)


def _without_blocked_moves(tree: Tree, found: list[Violation]) -> list[Violation]:
    """No move goes onto a name that exists or that another move wants, or through a symlink."""
    moves = {move for violation in found if violation.change for move in violation.change.moves}
    wanted = Counter(move.target for move in moves)

    def is_blocked(move: Move) -> bool:
        above = {*ancestors(parent(move.source)), *ancestors(parent(move.target))}
        return (
            wanted[move.target] > 1
            or tree.kind(move.target) is not None
            or move.source in ancestors(move.target)
            or any(tree.kind(up) not in ("folder", None) or up in tree.followed for up in above)
        )

    return [
        v.without_fix() if v.change and any(map(is_blocked, v.change.moves)) else v for v in found
    ]
