"""A topic's `_sources.md` as a note of its own."""

from functools import cached_property
from typing import ClassVar

from research_lint.lint.conventions.branch.index import Row, read_tables
from research_lint.lint.conventions.branch.urls import url_identity
from research_lint.lint.conventions.topic.contents import branches_of
from research_lint.lint.core.convention import File, Model
from research_lint.lint.core.paths import join, parent
from research_lint.lint.core.spans import Span
from research_lint.lint.markdown.document import Document


class Index(Model):
    kind: ClassVar[str] = "index"

    def __init__(self, file: File, text: str) -> None:
        self.file = file
        self.document = Document(text)

    @cached_property
    def rows(self) -> list[Row]:
        return [row for table in read_tables(self.document) for row in table.rows]

    def units(self) -> list[Span]:
        return [row.span for row in self.rows]

    def uncited_rows(self) -> list[Row]:
        """The rows whose URL is in no branch file. None, if some source couldn't be read."""
        project, folder = self.file.project, parent(self.file.path)
        rows = [row for row in self.rows if row.urls]
        branches = project.once(branches_of, folder) if rows else {}
        if not all(branch.has_all_sources for branch in branches.values()):
            return []
        listed = {url_identity(url) for branch in branches.values() for url in branch.listed if url}

        def is_cited_elsewhere(row: Row) -> bool:
            return any(p not in branches and project.kind(join(folder, p)) for p in row.cited_by)

        return [row for row in rows if listed.isdisjoint(row.urls) and not is_cited_elsewhere(row)]
