"""Makes the links in one file follow moves and renamed headings, and names those that can't."""

from typing import NamedTuple

from research_lint.lint.core import limits
from research_lint.lint.core.convention import Unreadable
from research_lint.lint.core.errors import LimitError
from research_lint.lint.core.paths import is_markdown, relocate
from research_lint.lint.core.rule import Edit
from research_lint.lint.core.spans import Span, holds
from research_lint.lint.engine.baseline import Known
from research_lint.lint.engine.check import Checker
from research_lint.lint.engine.load import model_in
from research_lint.lint.fixing.addresses import Renames, Retargeted
from research_lint.lint.fixing.draft import Draft
from research_lint.lint.fixing.edits import apply_edits
from research_lint.lint.markdown.document import Document
from research_lint.lint.markdown.links import Link, find_links, html_links, link_candidates


class Relinked(NamedTuple):
    old: bytes
    new: bytes
    known: Known
    causes: frozenset[str]
    stale: list[tuple[int | None, str]]
    """The line of each link that still has the old address, and why it can't be updated."""


def relink(checker: Checker, renames: Renames, task: tuple[str, Known | None]) -> Relinked | None:
    """`task` is the path before the moves, and the baseline entries if a fix changed them."""
    origin, known = task
    path, project = relocate(origin, renames.moves), checker.project
    try:
        data = project.tree.read(path)
    except OSError:
        return None
    text = data.decode(errors="replace")

    def retarget(link: Link, is_angled: bool = False) -> Retargeted | None:
        return renames.link(origin, link.address, is_angled=is_angled)

    is_excluded = project.is_excluded(origin)
    file = None if is_excluded or not is_markdown(path) else checker.file(path)
    has_links = any(map(retarget, (*link_candidates(text, 0, len(text)), *html_links(text))))
    if not has_links and not (renames.moves and file and checker.candidates(file, data)):
        return None
    loaded = checker.parse(file, data) if file else None
    model = model_in(loaded)
    try:
        document = model.document if model else Document(text[: limits.FILE_BYTES])
        links = find_links(document, lambda link: bool(retarget(link)))
    except LimitError:
        return Relinked(
            data, data, (), frozenset(), [(None, "the file, or a block in it, is too long")]
        )

    wanted: dict[Span, Retargeted | None] = {
        link.span: retarget(link, document.text[link.span[0] - 1] == "<") for link in links
    }
    for span in model.plain_paths() if model else ():
        wanted[span] = renames.plain_path(origin, document[span])
    verbatim = model.verbatim() if model else []
    why = None
    if is_excluded:
        why = "the settings exclude the file"
    elif not file:
        why = "the file is not Markdown"
    elif isinstance(loaded, Unreadable) or len(data) > limits.FILE_BYTES:
        why = "the file can't be read"
    stale = [
        (link.span, "the link is HTML")
        for link in html_links(document.text)
        if retarget(link) and not document.in_code(link.span[0])
    ]
    edits, causes = [], set[str]()
    for span, target in wanted.items():
        if target and (why or holds(verbatim, span[0])):
            stale.append((span, why or "the link is in verbatim text"))
        elif target:
            edits.append(Edit(span, target.address))
            causes |= target.causes

    known = checker.baselines.recorded(path) if known is None else known
    if edits and file and model:
        draft = Draft(checker, file, data, model, checker.violations(file, model), known)
        if not (after := draft.edited(edits)):
            stale += [(span, "updating it would change verbatim text") for span, _ in edits]
        new, known = (after.data, after.known) if after else (data, known)
    else:
        new = apply_edits(text, edits).encode() if edits else data
    lines: list[tuple[int | None, str]] = [
        (document.line_number(s[0]), why) for s, why in sorted(stale)
    ]
    return Relinked(data, new, known, frozenset(causes), lines)
