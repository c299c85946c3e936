"""A topic's `_plan.md`: its counts, its ranking of the branch files and its conflicts."""

import posixpath
import re
from functools import cached_property
from itertools import pairwise
from typing import ClassVar, NamedTuple
from urllib.parse import unquote

from research_lint.lint.conventions.branch.conflicts import read_conflicts
from research_lint.lint.conventions.branch.model import Conflict
from research_lint.lint.conventions.branch.prose import Prose, read_prose
from research_lint.lint.conventions.topic.contents import Summary, branches_of, is_sub_branch
from research_lint.lint.core.convention import File, Model
from research_lint.lint.core.paths import composed, join, parent
from research_lint.lint.core.spans import Span, between
from research_lint.lint.markdown.document import Document
from research_lint.lint.markdown.frontmatter import Field, read_frontmatter
from research_lint.lint.markdown.links import link_candidates
from research_lint.lint.markdown.outline import Block

_RANKING = r"(?i)[\W_0-9]*+(?:ranked branches|branch ranking|branches[\W_]*+(?:ranked|\Z))"
_CONFLICTS = r"(?i)[\W_0-9]*+(?:[\w-]+ ){0,2}(?:conflicts|contradictions|disagreements)\b"
_ORIGINS = r"[\W_]*+(?:A|[Bb]oth)[*_]* (?:and B )?(?:in|from) "
_UNFINISHED = r"(?i)in[ _-]?progress|draft|pending"


class Section(NamedTuple):
    heading: Block
    end: int


class Target(NamedTuple):
    span: Span
    path: str
    """Relative to the topic."""


class Rank(NamedTuple):
    """One entry of the ranking."""

    span: Span
    heading: Span
    targets: list[Target]
    """The links in its heading, or else its first link."""
    mentions: list[Target]
    """All of its links."""


class Plan(Model):
    kind: ClassVar[str] = "plan"

    def __init__(self, file: File, text: str) -> None:
        self.file = file
        self.topic = parent(file.path)
        self.document = Document(text, unwrap=True)
        self.frontmatter = read_frontmatter(self.document)

    def field(self, key: str) -> Field | None:
        return self.frontmatter.only(key) if self.frontmatter else None

    @cached_property
    def is_finished(self) -> bool:
        """False for the stub that is written before the research. It promises nothing yet."""
        status = field.value.strip() if (field := self.field("status")) else ""
        if re.match(_UNFINISHED, status):
            return False
        return bool(status.lower().startswith("complete") or self.field("branches") or self.ranking)

    @property
    def branches(self) -> dict[str, Summary]:
        return self.file.project.once(branches_of, self.topic)

    @cached_property
    def synthesized(self) -> dict[str, Summary]:
        """The branch files that the plan must account for: a sub-branch only if it is ranked."""
        ranked = {target.path for rank in self.ranks for target in rank.targets}
        return {
            path: branch
            for path, branch in self.branches.items()
            if not is_sub_branch(path) or composed(path) in ranked
        }

    def exists(self, target: Target) -> bool:
        return self.file.project.kind(posixpath.normpath(join(self.topic, target.path))) is not None

    @cached_property
    def prose(self) -> Prose:
        return read_prose(self.document)

    def _sections(self, title: str) -> list[Section]:
        """The highest sections with this title. A ranked branch may be called "Conflicts" too."""
        headings = [block for block in self.document.blocks if block.level > 1]
        named = [h for h in headings if "](" not in h.text and re.match(title, h.text)]
        level = min((heading.level for heading in named), default=0)
        starts = [block.start for block in self.document.blocks if 0 < block.level <= level]
        ends = dict(pairwise([*starts, self.document.body[1]]))
        return [Section(h, ends[h.start]) for h in named if h.level == level]

    @cached_property
    def ranking(self) -> Section | None:
        return next(iter(self._sections(_RANKING)), None)

    def targets(self, start: int, end: int) -> list[Target]:
        """The links to other files."""
        text = self.prose.text
        links = (
            (link.span, unquote(link.address.partition("#")[0]))
            for link in link_candidates(text, start, end)
            if text[link.span[0] - 2 : link.span[0]] != ": "
        )
        own = f"/{self.topic}/"
        return [
            Target(span, composed(posixpath.normpath(posixpath.join(own, path))).removeprefix(own))
            for span, path in links
            if path
        ]

    @cached_property
    def ranks(self) -> list[Rank]:
        """Headings, or else the lines of a list or a table."""
        if not self.ranking:
            return []
        start, end, text = self.ranking.heading.end, self.ranking.end, self.document.text
        headings = [
            block.span
            for block in self.document.blocks
            if block.level and start < block.start < end
            if "](" in block.text or re.match(r"[\W_]*+(?:Branch )?[0-9]", block.text)
        ] or [line.span() for line in re.compile(r"(?m)^.*\]\(.*").finditer(text, start, end)]
        ranks = []
        for heading, following in pairwise([*headings, (end, end)]):
            mentions = self.targets(heading[0], following[0])
            targets = [target for target in mentions if target.span[0] < heading[1]]
            ranks.append(
                Rank((heading[0], following[0]), heading, targets or mentions[:1], mentions)
            )
        return ranks

    @cached_property
    def conflict_sections(self) -> list[Section]:
        return self._sections(_CONFLICTS)

    @cached_property
    def conflicts(self) -> list[Conflict]:
        spans = [(section.heading.end, section.end) for section in self.conflict_sections]
        text, entries = self.prose.text, list[Conflict]()
        quotes = sorted(self.prose.quotes + self.prose.quoted)
        for entry in read_conflicts(text, spans, quotes).entries:
            # The list item that says where the sides are from belongs to the one above it.
            if entries and re.compile(_ORIGINS).match(text, *entry.span):
                entries[-1] = entries[-1]._replace(span=(entries[-1].span[0], entry.span[1]))
            else:
                entries.append(entry)
        return entries

    def own_links(self) -> list[Span]:
        """The links that P1 judges, so that no other rule reports a dead one again."""
        ranks = self.ranks if self.is_finished else []
        return [target.span for rank in ranks for target in rank.targets]

    def units(self) -> list[Span]:
        spans = sorted([r.span for r in self.ranks] + [c.span for c in self.conflicts])
        return [span for before, span in pairwise([(0, 0), *spans]) if before[1] <= span[0]]

    def verbatim(self) -> list[Span]:
        code = self.document.code
        quotes = [q for q in self.prose.quotes if q[0] < q[1] and not between(code, *q)]
        return sorted(code + quotes)
