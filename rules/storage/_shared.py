"""What several path rules have in common."""

from collections.abc import Iterator

from research_lint.lint.conventions.storage.layout import Layout, Section, from_root
from research_lint.lint.conventions.storage.names import SectionName
from research_lint.lint.core.paths import join
from research_lint.lint.core.rule import Fix, Problem, move


def named_sections(layout: Layout) -> Iterator[tuple[Section, SectionName]]:
    return ((section, section.name) for section in layout.sections if section.name)


def rename(layout: Layout, section: Section, name: SectionName, *, safe: bool = True) -> Fix | None:
    """One rule's step towards the right name. The fixer joins the steps into one move."""
    if layout.wanted_names[section.right_path] > 1:
        return None
    may_be_a_date = len(name.chapter.lstrip("0")) > 3
    return move(section.path, join(section.home, str(name)), safe=safe and not may_be_a_date)


def exact_files(
    layout: Layout, folder: str, names: tuple[str, str], twin: str
) -> Iterator[Problem]:
    """`folder` holds just `names`. `twin` is a name that writers confuse with the first."""
    entries = layout.entries(folder)
    others = sorted(name for name, kind in entries.items() if name not in names or kind != "file")
    for wanted in names:
        if wanted in entries:
            continue
        stems = [wanted, twin] if wanted == names[0] else [wanted]
        spellings = {stem[:-3] + end for stem in stems for end in (".md", ".txt", ".markdown")}
        candidates = [
            name for name in others if name.lower() in spellings and entries[name] == "file"
        ]
        right = join(folder, wanted)
        for name in candidates:
            others.remove(name)
            fix = move(join(folder, name), right) if len(candidates) == 1 else None
            yield Problem(join(folder, name), f"wrong file name: expected {from_root(right)}", fix)
        if not candidates:
            yield Problem(folder, f"missing {wanted}: expected {from_root(right)}", about=wanted)
    for name in others:
        what = "file" if entries[name] == "file" else "folder"
        message = (
            f"unexpected {what}: {from_root(folder)}/ holds only the files {names[0]} and"
            f" {names[1]}"
        )
        yield Problem(join(folder, name), message)
