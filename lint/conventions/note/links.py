"""Finds the links, anchors and paths of a note that lead nowhere."""

import os
import re
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING, NamedTuple, cast
from urllib.parse import unquote

from research_lint.lint.conventions.branch.marks import PLAN, SOURCE_INDEX
from research_lint.lint.conventions.note import targets
from research_lint.lint.conventions.note.model import own_words
from research_lint.lint.core.convention import Lookups, Model
from research_lint.lint.core.messages import shown
from research_lint.lint.core.paths import ancestors, base_name, is_markdown, parent
from research_lint.lint.core.spans import Span, holds
from research_lint.lint.markdown.inline import MASK, mask
from research_lint.lint.markdown.links import Link, find_links, html_links

if TYPE_CHECKING:
    from research_lint.lint.conventions.branch.model import Branch

# A site generator's variable, a glob, a home folder or a Windows path.
_NOT_A_PATH = re.compile(r"[{}$*<>\\]|\A~")
_LINE_NUMBERS = r":[0-9]+(?:[-:][0-9]+)?\Z"
_HTML_TAG = r"<(?:a|img)\s[^<>]*+>"
_BREADCRUMB = r"(?m)^[>*_ \t]*+Part of\b.*"
_WRITTEN_LATER = (PLAN, SOURCE_INDEX)


class Dead(NamedTuple):
    target: str
    """The project's path that is missing, or that lacks the anchor."""
    reason: str


def dead_links(model: Model, path: str, project: Lookups) -> list[tuple[Span, Dead]]:
    document, judge = model.document, _Judge(model, path, project)
    judge_link = cache(judge.link)
    verbatim = cache(model.verbatim)

    def is_dead(link: Link) -> bool:
        return not holds(verbatim(), link.span[0]) and bool(judge_link(link.address))

    links = find_links(document, is_dead, with_unused=False)
    links += (link for link in _links_in_html(model) if judge_link(link.address))
    found = {link.span: judge_link(link.address) for link in _not_exempt(model, links)}
    found |= {span: judge.plain_path(document[span]) for span in model.plain_paths()}
    dead = [(span, why) for span, why in sorted(found.items()) if why]
    # The links of a symlink start at its target's folder, where that file is checked itself.
    return [] if dead and os.path.islink(f"{project.root}/{path}") else dead


def _not_exempt(model: Model, links: list[Link]) -> Iterator[Link]:
    """Leave out verbatim text, the breadcrumb, and the links that another rule reports."""
    if not links:
        return
    words, reported = own_words(model), model.own_links()
    if model.kind == "branch":
        branch = cast("Branch", model)
        reported = [s.location for s in branch.sources.entries if branch.type_of(s) != "local"]
    breadcrumbs = [line.span() for line in re.finditer(_BREADCRUMB, words)]
    for link in links:
        start = link.span[0]
        is_early = base_name(link.address) in _WRITTEN_LATER and holds(breadcrumbs, start)
        if not (words[start] == MASK or is_early or holds(reported, start)):
            yield link


def _links_in_html(model: Model) -> Iterator[Link]:
    document = model.document
    if "<a" in document.text or "<img" in document.text:
        for tag in re.finditer(_HTML_TAG, mask(document.text, document.comments)):
            for (start, end), address in html_links(tag[0]):
                yield Link((tag.start() + start, tag.start() + end), address)


class _Judge:
    """Each method returns None where the target exists, or where that can't be known."""

    def __init__(self, model: Model, path: str, project: Lookups) -> None:
        self._path, self._folder, self._project = path, parent(path), project
        self._own_anchors = targets.Anchors(model.document)

    def link(self, address: str) -> Dead | None:
        written, _, fragment = address.partition("#")
        written = unquote(written.partition("?")[0])
        target = targets.resolve(written, self._folder) if written else self._path
        if target is None or _NOT_A_PATH.search(address):
            return None
        is_own = target == self._path
        if not is_own and (missing := targets.first_missing(self._project, target)):
            # From `/`, it may be a page of the published site, or a path on the writer's machine.
            is_outside = written[0] == "/" and not ("/" in missing and "." in base_name(target))
            if is_outside or any(map(self._exists, self._other_readings(address, target))):
                return None
            return self._missing(written, target, missing)
        if not fragment or not is_markdown(target):
            return None
        anchors = self._own_anchors if is_own else self._project.once(targets.anchors_of, target)
        if anchors is None or unquote(fragment) in anchors:
            return None
        page = "this note" if is_own else shown(written)
        return Dead(target, f"{page} has no heading or anchor {shown('#' + fragment)}")

    def _other_readings(self, address: str, target: str) -> Iterator[str | None]:
        """What an editor, a wiki or a site generator would open."""
        yield re.sub(_LINE_NUMBERS, "", target)
        yield target.removesuffix(".html") + ".md"
        yield targets.resolve(address, self._folder)  # The name itself holds `#`, `?` or `%`.

    def plain_path(self, written: str) -> Dead | None:
        """It may start at the note's folder, at the root, or at a package's folder in between."""
        readings = [targets.resolve(written, up) for up in (*ancestors(self._folder), "")]
        if any(map(self._exists, readings)):
            return None
        target = readings[-1]
        missing = target and targets.first_missing(self._project, target)
        return self._missing(written, target, missing) if target and missing else None

    def _exists(self, target: str | None) -> bool:
        return target is not None and not targets.first_missing(self._project, target)

    def _missing(self, written: str, target: str, missing: str) -> Dead | None:
        if targets.may_exist_elsewhere(self._project, target, missing, self._path):
            return None
        name = targets.in_another_case(self._project, missing)
        hint = f": the name is spelt {shown(name)}" if name else ""
        return Dead(target, f"{shown(written)} doesn't exist{hint}")
