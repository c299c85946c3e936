"""One file's check as plain data, so that it can be cached or sent to another process."""

from typing import NamedTuple

from research_lint.lint.conventions.kinds import Kind
from research_lint.lint.core.rule import Rule
from research_lint.lint.core.violation import Violation

Known = tuple[tuple[str, str], ...]
"""The rule and fingerprint of each baseline entry for one path."""


class Profile(NamedTuple):
    """What the settings say about a file. Most files share one."""

    rules: tuple[Rule, ...]
    """Those that run, each with the severity that the settings give it."""
    registry: tuple[Rule, ...]
    kind: Kind | None
    primary_types: tuple[str, ...]
    key: str
    """Differs between profiles that could give different results."""


class Job(NamedTuple):
    root: str
    path: str
    profile: Profile
    source_index: str | None = None
    known: Known = ()

    @property
    def absolute(self) -> str:
        return f"{self.root}/{self.path}"


class Result(NamedTuple):
    """Paths in `violations` are relative to the project's root."""

    kind: Kind | None = None
    violations: tuple[Violation, ...] = ()
    baselined: int = 0


NOT_OURS = Result()
