"""Prints a plan as a patch that `git apply` takes."""

import os
import re
from collections.abc import Iterator

from research_lint.lint.core.paths import posix
from research_lint.lint.fixing.plan import Plan

_CONTEXT = 3

_Change = tuple[int, int, int, int]
"""The lines `[a, b)` of the old text become the lines `[c, d)` of the new."""


def plan_patch(plan: Plan, base: str) -> bytes:
    """Paths are relative to `base`, which is the project's root or a folder above it."""
    project = plan.scope.project
    texts = {
        posix(os.path.realpath(project.absolute(path)))[len(project.root) + 1 :]: rewrite
        for path, rewrite in plan.rewrites.items()
    }
    patches = []
    for path in sorted(texts.keys() | plan.moves.files.keys()):
        names = (
            project.absolute(p)[len(base) + 1 :] for p in (path, plan.moves.files.get(path, path))
        )
        old, new = (texts[path].old, texts[path].new) if path in texts else (b"", b"")
        patches.append(file_patch(next(names), next(names), old, new))
    return b"".join(patches)


def file_patch(source: str, target: str, old: bytes, new: bytes) -> bytes:
    if source == target and old == new:
        return b""
    before, after = _quoted(f"a/{source}"), _quoted(f"b/{target}")
    lines = [b"diff --git %s %s\n" % (before, after)]
    if source != target:
        lines.append(b"rename from %s\nrename to %s\n" % (_quoted(source), _quoted(target)))
    if old != new:
        lines.append(b"--- %s\n+++ %s\n" % (before, after))
        lines += _hunks(_lines(old), _lines(new))
    return b"".join(lines)


def _quoted(path: str) -> bytes:
    name = os.fsencode(path)
    escaped = re.sub(rb'[^ -~]|["\\]', lambda byte: b"\\%03o" % byte[0][0], name)
    return name if escaped == name and b" " not in name else b'"%s"' % escaped


def _lines(data: bytes) -> list[bytes]:
    return re.findall(rb"[^\n]*\n|[^\n]+", data)


def _changes(old: list[bytes], new: list[bytes]) -> Iterator[_Change]:
    """Fixes are small and local, so after each difference the nearest two equal lines will do.

    difflib finds a shorter patch at times, but takes minutes on a long log whose lines repeat.
    """
    a = c = 0
    while a < len(old) or c < len(new):
        if a < len(old) and c < len(new) and old[a] == new[c]:
            a, c = a + 1, c + 1
            continue
        seen_old: dict[tuple[bytes, ...], int] = {}
        seen_new: dict[tuple[bytes, ...], int] = {}
        step = 0
        while True:
            b, d = min(a + step, len(old)), min(c + step, len(new))
            pair_old, pair_new = tuple(old[b : b + 2]), tuple(new[d : d + 2])
            seen_old.setdefault(pair_old, b)
            seen_new.setdefault(pair_new, d)
            if pair_old in seen_new or pair_new in seen_old:
                break
            step += 1
        b, d = (b, seen_new[pair_old]) if pair_old in seen_new else (seen_old[pair_new], d)
        yield a, b, c, d
        a, c = b, d


def _hunks(old: list[bytes], new: list[bytes]) -> Iterator[bytes]:
    groups: list[list[_Change]] = []
    for change in _changes(old, new):
        if groups and change[0] - groups[-1][-1][1] <= 2 * _CONTEXT:
            groups[-1].append(change)
        else:
            groups.append([change])
    for group in groups:
        lead, trail = min(group[0][0], _CONTEXT), min(len(old) - group[-1][1], _CONTEXT)
        old_range = _range(group[0][0] - lead, group[-1][1] + trail)
        yield b"@@ -%s +%s @@\n" % (old_range, _range(group[0][2] - lead, group[-1][3] + trail))
        done = group[0][0] - lead
        for a, b, c, d in group:
            yield from _marked(b" ", old[done:a])
            yield from _marked(b"-", old[a:b])
            yield from _marked(b"+", new[c:d])
            done = b
        yield from _marked(b" ", old[done : done + trail])


def _range(start: int, end: int) -> bytes:
    return b"%d,%d" % (start + (end > start), end - start)


def _marked(mark: bytes, lines: list[bytes]) -> Iterator[bytes]:
    for line in lines:
        yield mark + line + (b"" if line.endswith(b"\n") else b"\n\\ No newline at end of file\n")
