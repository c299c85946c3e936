"""What the driver and the command both need of the repository that is being merged."""

from collections.abc import Sequence

from research_lint.lint.config.request import Request
from research_lint.lint.core.paths import join
from research_lint.lint.engine.check import Checker
from research_lint.lint.project.discovery import Projects
from research_lint.lint.writers.merge.lines import Markers, merge_lines
from research_lint.lint.writers.merge.note import RECOMPUTED, Merged, merge_note


class Repository:
    """git's names start at `root`. The project's paths may start higher up."""

    def __init__(self, request: Request) -> None:
        scope, self.root = Projects(request._replace(select=RECOMPUTED)).repository(
            "merge", request.cwd
        )
        self.project, self.checker = scope.project, Checker(scope.project)
        self._prefix = self.project.path_of(self.root) or ""

    def path(self, name: str) -> str:
        return join(self._prefix, name)

    def name(self, path: str) -> str:
        return path.removeprefix(f"{self._prefix}/")

    def shown(self, name: str) -> str:
        return self.project.shown(self.path(name))

    def merge(self, name: str, texts: Sequence[bytes], markers: Markers) -> Merged | None:
        return merge_note(
            self.checker,
            self.path(name),
            texts,
            lambda variants: merge_lines(self.root, variants, markers),
        )
