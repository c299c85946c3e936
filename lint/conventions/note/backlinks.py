"""Finds the unchanged notes whose links a change breaks, without reading every note."""

from collections.abc import Iterable, Iterator
from urllib.parse import quote

from research_lint.lint.core.convention import Changes, Lookups
from research_lint.lint.core.paths import ancestors, base_name, composed, is_markdown, parent


def notes_with_broken_links(changes: Changes, project: Lookups) -> Iterator[str]:
    """A note whose links all survive is left out, so that its old faults don't fail the change."""
    gone = {up for path in changes.deleted for up in ancestors(path) if not project.kind(up)}
    # A file that is still there can have lost only an anchor.
    ends = dict.fromkeys(filter(is_markdown, changes.present), "#") | dict.fromkeys(gone, "")
    found = set(changes.files_containing(_spellings(base_name(p) + ends[p] for p in ends)))
    found.difference_update(changes.present)
    # Many folders have a `README.md` or a `_plan.md`. A link from outside names the folder too.
    folders = set(map(parent, ends))
    outside = {path for path in found if folders.isdisjoint([*ancestors(path), ""])}
    if outside:
        longer = (f"{base_name(parent(p))}/{base_name(p)}{ends[p]}" for p in ends)
        found -= outside.difference(changes.files_containing(_spellings(longer)))
    changed = set(map(composed, ends))
    for path in found:
        if model := project.model(path):
            from research_lint.lint.conventions.note.links import dead_links

            if any(composed(d.target) in changed for _, d in dead_links(model, path, project)):
                yield path


def _spellings(names: Iterable[str]) -> Iterator[str]:
    for name in names:
        for form in {name, composed(name)}:
            escaped = quote(form, safe="/#", errors="surrogateescape")
            yield from {form, form.replace(" ", "%20"), escaped}
