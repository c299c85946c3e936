"""A linter's result, as reports and the library hand it to users."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from research_lint.lint.core.rule import Fix, Severity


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
    """Just past the marked text, or the end of the line if that text runs on."""
    excerpt: str = ""
    """The source line. Of a long line, only the part around the marked text."""
    excerpt_column: int = 1
    identity: str = ""
    """The words that tell it from others of its rule in its file, wherever its line moves."""
    change: Fix | None = None
    """The edits or moves of its fix. They are kept only while fixing."""

    @property
    def fingerprint(self) -> str:
        """Baselines store this, so it must not change between releases."""
        from hashlib import sha256

        return sha256(self.identity.encode(errors="backslashreplace")).hexdigest()[:16]

    def is_fixable(self, *, unsafe: bool) -> bool:
        return self.fix == "safe" or (unsafe and self.fix == "unsafe")

    def without_fix(self) -> "Violation":
        return self._replace(fix=None, change=None)

    def sort_key(self) -> tuple[str, int, int, str, int, str]:
        place = self.path, self.line or 0, self.column or 0
        return *place, self.rule[0], int(self.rule[1:]), self.message


class Noun(NamedTuple):
    """How the summary counts a convention's files. Several conventions may share one."""

    key: str
    """The field of `checked`, in JSON and in the library."""
    singular: str


class Checked(tuple[int, ...]):
    """How many things of each kind were checked. Like a named tuple, with the conventions' keys."""

    nouns: tuple[Noun, ...] = ()

    @classmethod
    def of(cls, nouns: tuple[Noun, ...], counts: Iterable[int]) -> "Checked":
        checked = cls(counts)
        checked.nouns = nouns
        return checked

    def _asdict(self) -> dict[str, int]:
        return {noun.key: n for noun, n in zip(self.nouns, self, strict=False)}

    def __getattr__(self, key: str) -> int:
        if key not in self._asdict():
            raise AttributeError(key)
        return self._asdict()[key]

    def __repr__(self) -> str:
        return f"Checked({', '.join(f'{key}={n}' for key, n in self._asdict().items())})"


class Report(NamedTuple):
    """The outcome for one file, one project or a whole run. Reports add up.

    A run's paths are relative to the current folder, and the others' to the project's root.
    """

    violations: list[Violation]
    checked: Checked
    baselined: int = 0
    stale_baseline_entries: int = 0
    fixed: tuple[Violation, ...] = ()
    moved: tuple[tuple[str, str], ...] = ()
    relinked: tuple[str, ...] = ()
    """The files whose links or baseline entries followed a move or a renumbering."""
    failures: tuple[str, ...] = ()
    """What could not be done, such as writing a fix. Any one fails the run."""
    unchecked: tuple[str, ...] = ()
    """A line for each note that could not be read, where no violation says so."""
    remarks: tuple[str, ...] = ()
    """Lines for the summary, such as which files were skipped."""
    quotes: dict[str, int] | None = None
    """From `verify`: how many quotes got each verdict."""

    def passes(self, *, strict: bool = False) -> bool:
        failing = (strict or violation.severity == "error" for violation in self.violations)
        return not self.failures and not any(failing)
