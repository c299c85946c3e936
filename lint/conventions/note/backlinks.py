"""Finds the unchanged notes whose links a change breaks, without reading every note."""

import re
from codecs import BOM_UTF8
from collections import Counter
from collections.abc import Iterable, Iterator

from research_lint.lint.core.convention import Changes, Lookups
from research_lint.lint.core.paths import ancestors, base_name, composed, is_markdown, parent

_ANCHOR_LINE = (
    rb"(?mi)^[-+*>.)0-9 \t]*+#.*"  # A heading, in any container.
    rb"|^.++\n[> \t]*+[-=]++[ \t]*+$"  # An underlined one.
    rb"|<h[1-6].*|\s(?:id|name) ?=.*"
)
_WORTH_A_SECOND_SEARCH = 50


def notes_with_broken_links(changes: Changes, project: Lookups) -> Iterator[str]:
    """A note whose links all survive is left out, so that its old faults don't fail the change."""
    gone = {up for path in changes.deleted for up in ancestors(path) if not project.kind(up)}
    edited = (
        p for p in changes.present if is_markdown(p) and _may_lose_anchor(changes, project, p)
    )
    # What follows the name in a link that the change may break.
    ends = dict.fromkeys(edited, "#") | dict.fromkeys(gone, "")
    found = set(changes.files_containing(_spellings(base_name(p) + ends[p] for p in ends)))
    found.difference_update(changes.present)
    # Many folders have a `README.md` or a `_plan.md`. A link from outside names the folder too.
    folders = set(map(parent, ends))
    outside = {path for path in found if folders.isdisjoint([*ancestors(path), ""])}
    if len(outside) > _WORTH_A_SECOND_SEARCH:
        longer = (f"{base_name(parent(p))}/{base_name(p)}{ends[p]}" for p in ends)
        found -= outside.difference(changes.files_containing(_spellings(longer)))
    changed = set(map(composed, ends))
    for path in found:
        if model := project.model(path):
            from research_lint.lint.conventions.note.links import dead_links

            if any(composed(d.target) in changed for _, d in dead_links(model, path, project)):
                yield path


def _may_lose_anchor(changes: Changes, project: Lookups, path: str) -> bool:
    """Whether a line that gives an anchor is gone. Most edits then need no search."""

    def lines(data: bytes) -> Counter[bytes]:
        return Counter(re.findall(_ANCHOR_LINE, data.removeprefix(BOM_UTF8).replace(b"\r", b"")))

    earlier = changes.earlier(path)
    return any(lines(version) - lines(project.read(path) or b"") for version in earlier)


def _spellings(names: Iterable[str]) -> Iterator[str]:
    for name in names:
        from urllib.parse import quote

        for form in {name, composed(name)}:
            escaped = quote(form, safe="/#", errors="surrogateescape")
            yield from {form, form.replace(" ", "%20"), escaped}
