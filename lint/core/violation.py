"""A linter's result, as reports and the library hand it to users."""

from typing import Literal, NamedTuple

from research_lint.lint.core.rule import Severity


class Violation(NamedTuple):
    """Lines and columns count from 1, columns in code points. A path violation has none."""

    rule: str
    name: str
    severity: Severity
    path: str
    message: str
    fix: Literal["safe", "unsafe"] | None = None
    line: int | None = None
    column: int | None = None
    end_column: int | None = None
    """Just past the spot, or past the line's end where the spot runs on."""
    excerpt: str = ""
    """The source line. Of a long one, the part around the spot."""
    excerpt_column: int = 1
    identity: str = ""
    """What tells it from others of its rule in its file, and survives lines moving around it."""

    @property
    def fingerprint(self) -> str:
        """Baselines store this, so it must not change between releases."""
        from hashlib import sha256

        return sha256(self.identity.encode(errors="backslashreplace")).hexdigest()[:16]

    def is_fixable(self, *, unsafe: bool) -> bool:
        return self.fix == "safe" or (unsafe and self.fix == "unsafe")

    def sort_key(self) -> tuple[str, int, int, str, int, str]:
        place = self.path, self.line or 0, self.column or 0
        return *place, self.rule[0], int(self.rule[1:]), self.message


class Checked(NamedTuple):
    sections: int = 0
    logs: int = 0
    branches: int = 0


class Report(NamedTuple):
    """The outcome of a run. Paths are relative to the current folder."""

    violations: list[Violation]
    checked: Checked
    baselined: int = 0
    stale_baseline_entries: int = 0
    fixed: tuple[Violation, ...] = ()
    moved: tuple[tuple[str, str], ...] = ()
    relinked: tuple[str, ...] = ()
    """The files whose links followed a move."""
    failures: tuple[str, ...] = ()
    """Fixes that could not be carried out."""
    notes: tuple[str, ...] = ()
    """Lines for the summary."""
    quotes: dict[str, int] | None = None
    """From `verify`: how many quotes got each verdict."""

    def passes(self, *, strict: bool = False) -> bool:
        failing = (strict or violation.severity == "error" for violation in self.violations)
        return not self.failures and not any(failing)
