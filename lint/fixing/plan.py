"""All that a fix will do to one project, worked out before anything is written."""

import os
from collections import defaultdict
from collections.abc import Container, Iterator
from functools import partial
from typing import NamedTuple

from research_lint.lint.core.paths import (
    ancestors,
    base_name,
    composed,
    is_litter,
    is_markdown,
    parent,
    posix,
    relative,
    relocate,
    resolved,
)
from research_lint.lint.engine import baseline
from research_lint.lint.engine.cache import Cache
from research_lint.lint.engine.check import Checker
from research_lint.lint.engine.run import files_to_check
from research_lint.lint.engine.workers import map_files
from research_lint.lint.fixing.moves import MovePlan, plan_moves
from research_lint.lint.fixing.text import Choice, FixedText, fix_file
from research_lint.lint.project.project import Project
from research_lint.lint.project.scope import Scope

_OTHER_FILES_WITH_LINKS = (".mdx", ".html", ".htm")


class Rewrite(NamedTuple):
    old: bytes
    new: bytes
    causes: frozenset[str] = frozenset()
    """The moved or renumbered paths that have to wait if this file can't be written."""


class Plan(NamedTuple):
    """Except in `files`, paths are as they are before the moves."""

    scope: Scope
    checker: Checker
    moves: MovePlan
    files: dict[str, FixedText]
    rewrites: dict[str, Rewrite]
    relinked: list[str]
    stale: list[tuple[str, int | None, str]]
    """Each link that can't be updated: its file, its line and why."""


def make_plan(
    scope: Scope, checker: Checker, choice: Choice, *, with_moves: bool, held: Container[str] = ()
) -> Plan:
    """The paths in `held` are left as they are."""
    moves = MovePlan({}, {}, [])
    if with_moves:
        moves = plan_moves(scope, checker, unsafe=choice.unsafe, held=held)
    plan = Plan(scope, checker, moves, _fix_texts(scope, checker, choice, held), {}, [], [])
    anchors, known = {}, {}
    for path, fixed in plan.files.items():
        if fixed.texts:
            origin = scope.project.tree.origin(path)
            plan.rewrites[origin] = Rewrite(
                *fixed.texts, frozenset([origin] if fixed.anchors else ())
            )
            anchors[origin], known[origin] = fixed.anchors, fixed.known
    if moves.moves or any(anchors.values()):
        _follow_links(plan, {path: names for path, names in anchors.items() if names}, known)
    _follow_baselines(plan, known)
    return plan


def _fix_texts(
    scope: Scope, checker: Checker, choice: Choice, held: Container[str]
) -> dict[str, FixedText]:
    """Leaves the fixed texts in the project's tree."""
    tree, request = scope.project.tree, scope.project.request
    paths = files_to_check(scope)
    cache = Cache(checker, paths)
    files = {
        path: FixedText(*checker.check_file(path)) for path in paths if tree.origin(path) in held
    }
    for path, (report, lookups) in cache.results.items():
        if not any(map(choice.admits, report.violations)):
            files[path] = FixedText(report, lookups)
    originals: dict[str, bytes] = {}
    pending = [path for path in paths if path not in files]
    rounds: set[frozenset[str]] = set()
    while pending and frozenset(pending) not in rounds:
        tasks = [(path, originals.get(path)) for path in pending]
        fixed = dict(
            zip(pending, map_files(partial(fix_file, checker, choice), tasks, request), strict=True)
        )
        if not originals:
            unchanged = {path: (f.report, f.lookups) for path, f in fixed.items() if not f.texts}
            cache.save(unchanged, is_whole_project=False)
        else:
            rounds.add(frozenset(pending))
        files |= fixed
        changed = set()
        for path, result in fixed.items():
            old, new = result.texts or (originals.get(path), originals.get(path))
            if (
                old is not None
                and new is not None
                and (path not in originals or new != tree.read(path))
            ):
                originals[path] = old
                tree.write(path, new)
                changed.add(("read", path))
        # A verdict that rests on a file that was just fixed is reached again.
        checker.shared.clear()
        pending = [
            path
            for path, result in files.items()
            if not changed.isdisjoint(result.lookups) and tree.origin(path) not in held
        ]
    return files


def _follow_links(
    plan: Plan, anchors: dict[str, dict[str, str]], known: dict[str, baseline.Known]
) -> None:
    from research_lint.lint.fixing.addresses import Renames
    from research_lint.lint.fixing.relink import relink

    project = plan.scope.project
    # Any file may link to what changed, whether the run covers it or not.
    disk = Scope(Project(project.root, project.request))
    walked = disk.walk("", _may_hold_links, _is_never_excluded)
    found = {path for path, kind in walked if kind == "file"} | {*plan.moves.files, *anchors}
    only_in_git = disk.project.tree.in_git
    project.tree.in_git = only_in_git | project.tree.in_git
    renames = Renames(project.root, plan.moves.moves, anchors, only_in_git)
    found = {path for path in found if _may_hold_links(base_name(relocate(path, renames.moves)))}
    # A symlink's links start at its target, which gets its own turn.
    stores, symlinks = disk.stores(), disk.project.tree.symlinks
    paths = sorted(path for path in found - symlinks if relocate(path, stores) == path)
    tasks = [(path, known.get(path)) for path in paths]
    results = map_files(partial(relink, plan.checker, renames), tasks, project.request)
    for path, result in zip(paths, results, strict=True):
        if result and result.new != result.old:
            earlier = plan.rewrites.get(path, Rewrite(result.old, result.old))
            plan.rewrites[path] = Rewrite(earlier.old, result.new, earlier.causes | result.causes)
            plan.relinked.append(path)
            known[path] = result.known
        plan.stale.extend((path, *link) for link in (result.stale if result else ()))
    plan.stale.extend(
        (link, None, "it is a symlink") for link in _broken_symlinks(disk.project, plan)
    )


def _may_hold_links(name: str) -> bool:
    has_links = is_markdown(name) or name.lower().endswith(_OTHER_FILES_WITH_LINKS)
    return has_links and not is_litter(name)


def _is_never_excluded(path: str, *, is_folder: bool) -> bool:
    return False


def _broken_symlinks(disk: Project, plan: Plan) -> Iterator[str]:
    for link in sorted(disk.tree.symlinks):
        written, moves = os.readlink(disk.absolute(link)), plan.moves.moves
        old, new = (
            resolved(posix(disk.absolute(parent(at))), written)
            for at in (link, relocate(link, moves))
        )
        target = disk.path_of(old)
        if os.path.lexists(old) and new != (
            disk.absolute(relocate(target, moves)) if target else old
        ):
            yield link


def _follow_baselines(plan: Plan, known: dict[str, baseline.Known]) -> None:
    """`known` has the entries of each rewritten file."""
    project, baselines = plan.scope.project, plan.checker.baselines
    moves = {composed(source): target for source, target in plan.moves.moves.items()}
    origins = {composed(path): path for path in (*known, *plan.moves.moves)}
    files = {baselines.file_for(parent(path)) for path in (*origins.values(), *moves.values())}
    entries: defaultdict[str, list[baseline.Entry]] = defaultdict(list)
    causes: defaultdict[str, set[str]] = defaultdict(set)
    for file in filter(None, files):
        for path, old in baselines.entries_in(file).items():
            end, new, end_file = relocate(path, moves), old, file
            reasons = {origins[above] for above in ancestors(path) if above in moves}
            if (reasons or path in origins) and baselines.file_for(parent(path)) == file:
                new = known.get(origins.get(path, path), old)
                # The folder that a file moves to may have another baseline.
                end_file = baselines.file_for(parent(end)) or file
            if sorted(new) != sorted(old):
                reasons.add(origins.get(path, path))
            entries[end_file] += [(end, *entry) for entry in new]
            causes[file] |= reasons
            causes[end_file] |= reasons
    for file in sorted(file for file in causes if causes[file]):
        path, text = relative(file, project.root), baseline.serialise(entries[file])
        plan.rewrites[path] = Rewrite(project.read(file), text, frozenset(causes[file]))
        plan.relinked.append(path)
        for cause in causes[file] & plan.rewrites.keys():
            rewrite = plan.rewrites[cause]
            plan.rewrites[cause] = rewrite._replace(causes=rewrite.causes | {cause})
