"""A `verification-*.md`: one verdict on one finding of a branch file."""

import re
from functools import cached_property
from typing import ClassVar, NamedTuple

from research_lint.lint.conventions.branch.claims import read_claims
from research_lint.lint.conventions.topic.contents import Summary, family, summary_of
from research_lint.lint.conventions.topic.folders import files_of, is_verification_name, topic_of
from research_lint.lint.core.convention import File, Lookups, Model
from research_lint.lint.core.paths import base_name, is_markdown, join, parent
from research_lint.lint.core.spans import Span, trim
from research_lint.lint.markdown.document import Document
from research_lint.lint.markdown.frontmatter import Field, read_frontmatter

VERDICTS = ("CONFIRMED", "REFUTED", "PARTIALLY_TRUE", "UNVERIFIABLE")
_VERDICT = r"(?ai:confirmed|refuted|partially(?:[ _-]|\\_)?true|unverifiable)"
_HEADING = r"(?i)[ #*_]*+verdict[*_]* ?(?:[:：–—-]|\Z)[*_]*"


class Verdict(NamedTuple):
    span: Span
    meant: str | None
    """One of `VERDICTS`, however it is spelt. None for any other words."""


def _meant(words: str) -> str | None:
    if not re.fullmatch(_VERDICT, words):
        return None
    return next(verdict for verdict in VERDICTS if verdict[0] == words[0].upper())


class Verification(Model):
    kind: ClassVar[str] = "verification"

    def __init__(self, file: File, text: str) -> None:
        self.file = file
        self.document = Document(text, unwrap=True)
        self.frontmatter = read_frontmatter(self.document)

    def field(self, key: str) -> Field | None:
        return self.frontmatter.only(key) if self.frontmatter else None

    @cached_property
    def stated(self) -> Verdict | None:
        """The frontmatter's verdict."""
        field = self.field("verdict")
        return Verdict(field.span, _meant(field.value.strip())) if field else None

    @cached_property
    def _heading(self) -> Span | None:
        """The words after `Verdict:` in its heading."""
        document = self.document
        for block in document.blocks:
            if block.level and (label := re.compile(_HEADING).match(document.text, *block.span)):
                return trim(document.text, label.end(), document.line_at(block.start)[1])
        return None

    @cached_property
    def repeated(self) -> Verdict | None:
        """The verdict in the heading. A remark may follow it there."""
        if not self._heading or not self.document[self._heading].strip("# "):
            return None
        word = re.compile(rf"[\W_]*+({_VERDICT})(?![^\W_]| ?\|)")
        found = word.match(self.document.text, *self._heading)
        return Verdict(found.span(1), _meant(found[1])) if found else Verdict(self._heading, None)

    @property
    def explanation(self) -> str:
        """The text under the `Verdict` heading."""
        if not self._heading:
            return ""
        document, start = self.document, self._heading[1]
        ends = (block.start for block in document.blocks if block.level and block.start > start)
        return document.text[start : next(ends, document.body[1])].strip()

    @property
    def verdict(self) -> str | None:
        """None if it has none, or two that differ."""
        meant = {verdict.meant for verdict in (self.stated, self.repeated) if verdict} - {None}
        return meant.pop() if len(meant) == 1 else None

    @cached_property
    def findings(self) -> list[int]:
        """The numbers in the field `finding`. What follows a colon is the finding's title."""
        field = self.field("finding")
        claims = read_claims(re.split(r":| [-–—] ", field.value)[0]) if field else ()
        return [claim.number for claim in claims if claim.kind == "Finding" and claim.number]

    @cached_property
    def branch(self) -> tuple[str, Summary] | None:
        """The branch file that it names, which may since have graduated into a folder."""
        field, project = self.field("branch"), self.file.project
        if not field or not (written := field.value.strip().removeprefix("./").rstrip("/")):
            return None
        topic = project.once(topic_of, parent(self.file.path)) or ""
        name = (
            f"/{written}".rpartition(f"/{base_name(topic)}/")[2].lstrip("/") if topic else written
        )
        if not set(name.split("/")).isdisjoint((".", "..", "")) or not name.isprintable():
            return None
        name += "" if is_markdown(name) else ".md"
        graduated = f"{name.removesuffix('.md')}/README.md", join(family(name), name)
        beside = join(parent(self.file.path), name)
        for path in (beside, *(join(topic, path) for path in (name, *graduated))):
            if project.kind(path) == "file" and (summary := project.once(summary_of, path)):
                return path, summary
        return None


def verifications_of(project: Lookups, topic: str) -> list[Verification | None]:
    """None stands for one that can't be read."""
    models = (
        project.model(path) for path in files_of(project, topic) if is_verification_name(path)
    )
    return [model for model in models if model is None or isinstance(model, Verification)]
