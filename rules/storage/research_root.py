"""Research lives in `.research/sections/` and `.research/init/`, and nowhere else.

Readers look in those two folders only. Research elsewhere is known by its shape, such as a
`01-2-name` folder with `research.md` and `sources.md`. A `.research/` with no section folder
and none of the convention's file names is likely your own, and gets one warning.

Fix: safe where the dot is missing, the case is wrong, or a section lies directly in `.research/`.
Any other move is unsafe, as is every move out of `docs/` or `cache/`.

Bad:

```text
research/sections/01-2-core-concepts/research.md
research/sections/01-2-core-concepts/sources.md
```

Good:

```text
.research/sections/01-2-core-concepts/research.md
.research/sections/01-2-core-concepts/sources.md
```
"""

import re
from collections.abc import Iterator

from research_lint.lint.conventions.storage.layout import CHAPTER, Layout, Tree, has_section_numbers
from research_lint.lint.conventions.storage.names import (
    INIT,
    INIT_FILES,
    ROOT,
    SECTION_FILES,
    SECTION_FORM,
    SECTIONS,
    read_section_name,
)
from research_lint.lint.core.paths import ancestors, base_name, join, parent
from research_lint.lint.core.rule import Fix, Move, Problem, move

_PUBLISHED = frozenset({"docs", "cache", ".cache"})
_SHAPE = r"[0-9]{1,3}-[0-9]{1,3}-."


def check(layout: Layout) -> Iterator[Problem]:
    for tree in layout.trees:
        yield from _misplaced_root(layout, tree.path)
        yield from _unexpected_entries(layout, tree)
    for tree in layout.foreign:
        message = (
            f"holds no section and none of the files of {INIT}/. If this folder is your own, "
            f'add "/{tree.path}/" to the `exclude` setting'
        )
        yield Problem(tree.path, message, doubtful=True)
    for folder in layout.outside:
        name = base_name(folder)
        if name[:1].isdigit() and _is_section(layout, folder):
            yield _stray_section(layout, folder)
        elif name == INIT and _is_init(layout, folder):
            root, safe = _root_for(layout, parent(folder))
            target = join(root, INIT)
            message = f"init research outside {ROOT}/: expected {target}/"
            yield Problem(folder, message, move(folder, target, safe=safe))
        elif f"{folder}/research.md" in layout.scope and re.fullmatch(
            CHAPTER, folder.split("/")[0]
        ):
            yield _chapter_research(layout, folder)


def _misplaced_root(layout: Layout, root: str) -> Iterator[Problem]:
    chapters = [path for path in ancestors(root) if re.fullmatch(CHAPTER, base_name(path))]
    if chapters and layout.entries(root):
        right = join(parent(chapters[-1]), ROOT)
        names = [join(SECTIONS, name) for name in _entries_of(layout, join(root, SECTIONS))]
        names += [INIT] if layout.kind(join(root, INIT)) else []
        moves = tuple(Move(join(root, name), join(right, name)) for name in sorted(names))
        fix = Fix(moves=moves, safe=False) if moves and _only_subtrees(layout, root) else None
        yield Problem(root, f"research is not nested by chapter: expected {right}/", fix)
    elif base_name(root) != ROOT:
        right = join(parent(root), ROOT)
        yield Problem(root, f"the root must be in lower case: expected {right}/", move(root, right))


def _entries_of(layout: Layout, folder: str) -> list[str]:
    return list(layout.entries(folder)) if layout.kind(folder) == "folder" else []


def _only_subtrees(layout: Layout, root: str) -> bool:
    return layout.entries(root).keys() <= {SECTIONS, INIT}


def _unexpected_entries(layout: Layout, tree: Tree) -> Iterator[Problem]:
    root, entries = tree.path, layout.entries(tree.path)
    folders = [name for name, kind in entries.items() if kind != "file"]
    paths = [join(root, name) for name in entries if name not in {SECTIONS, INIT} & {*folders}]
    paths = [path for path in paths if path in layout.scope]
    inside, loose_files = layout.read_sections(root) if paths else ([], [])
    home = join(root, SECTIONS)
    for path in paths:
        name = base_name(path)
        held = [section for section in inside if path in ancestors(section.path)]
        moves = tuple(Move(s.path, join(home, str(s.name))) for s in held if s.name)
        if name in folders and name.lower() in (SECTIONS, INIT) and name.lower() not in entries:
            right = join(root, name.lower())
            yield Problem(
                path, f"the name must be in lower case: expected {right}/", move(path, right)
            )
        elif name in INIT_FILES:
            right = join(root, join(INIT, name))
            message = f"a file directly in {ROOT}/: expected {right}"
            yield Problem(path, message, move(path, right, safe=False))
        elif (
            held and len(moves) == len(held) and not any(path in ancestors(f) for f in loose_files)
        ):
            right = join(home, str(held[0].name.right)) if len(held) == 1 and held[0].name else home
            safe = held[0].path == path or name.lower() == SECTIONS
            message = f"section research outside {SECTIONS}/: expected {right}/"
            yield Problem(path, message, Fix(moves=moves, safe=safe))
        else:
            expected = f"{home}/{SECTION_FORM}/ or {join(root, INIT)}/"
            yield Problem(path, f"{ROOT}/ holds only two folders: expected this in {expected}")


def _is_section(layout: Layout, folder: str) -> bool:
    name, above = base_name(folder), parent(folder).lower()
    if f"/{above}".endswith(f"/research/{SECTIONS}") and has_section_numbers(name):
        return not layout.entries(folder).keys().isdisjoint({*SECTION_FILES, *INIT_FILES})
    if not re.match(_SHAPE, name):
        return False
    held = layout.entries(folder).keys() & SECTION_FILES
    return len(held) == 2 or (len(held) == 1 and base_name(above) == SECTIONS)


def _is_init(layout: Layout, folder: str) -> bool:
    held = layout.entries(folder).keys() & {*SECTION_FILES, *INIT_FILES}
    in_research = base_name(parent(folder)).lower() == "research"
    return bool(held) if in_research else "sources.md" in held and len(held) > 1


def _stray_section(layout: Layout, folder: str) -> Problem:
    above = parent(folder)
    root, safe = _root_for(layout, parent(above) if base_name(above).lower() == SECTIONS else above)
    home, name = join(root, SECTIONS), read_section_name(base_name(folder))
    right = join(home, str(name.right) if name else SECTION_FORM)
    is_taken = layout.kind(right) or (name and name.numbers in layout.numbers_in(home))
    fix = None if is_taken else move(folder, join(home, base_name(folder)), safe=safe)
    return Problem(folder, f"section research outside {ROOT}/: expected {right}/", fix)


def _root_for(layout: Layout, folder: str) -> tuple[str, bool]:
    """The `.research` that takes the place of `folder`, and whether there can be no other."""
    barred = [
        path
        for path in ancestors(folder)
        if base_name(path) in _PUBLISHED or re.fullmatch(CHAPTER, base_name(path))
    ]
    if not barred and base_name(folder).lower() == "research":
        return join(parent(folder), ROOT), True
    start = parent(barred[-1]) if barred else folder
    nearest = (path for path in ancestors(start) if layout.kind(join(path, ROOT)))
    return join(next(nearest, ""), ROOT), False


def _chapter_research(layout: Layout, folder: str) -> Problem:
    path, name = join(folder, "research.md"), read_section_name(folder)
    right = join(join(ROOT, SECTIONS), str(name.right) if name else SECTION_FORM)
    files = sorted(layout.entries(folder).keys() & SECTION_FILES)
    moves = tuple(Move(join(folder, file), join(right, file)) for file in files)
    fix = Fix(moves=moves, safe=False) if name else None
    return Problem(path, f"research is not kept by chapter: expected {right}/research.md", fix)
