"""One version of an open file, checked once: its diagnostics, fixes and definitions."""

from functools import cached_property

from lsprotocol import types

from research_lint.lint.config.request import Request
from research_lint.lint.conventions.branch.model import Branch
from research_lint.lint.conventions.kinds import Unreadable
from research_lint.lint.core.paths import ancestors
from research_lint.lint.core.rule import Fix
from research_lint.lint.core.terminal import printable
from research_lint.lint.core.violation import Violation
from research_lint.lint.engine.check import Found, check_model
from research_lint.lint.engine.load import read_model
from research_lint.lint.engine.run import Run
from research_lint.lint.fixing.edits import apply_edits
from research_lint.lint.fixing.text import FixedText, fix_text, keeps_words, verbatim_words
from research_lint.lint.lsp.buffer import Buffer
from research_lint.rules import RULES

NAME = "research-lint"
_SEVERITIES = {
    "error": types.DiagnosticSeverity.Error,
    "warning": types.DiagnosticSeverity.Warning,
}


class Analysis:
    """Each one reads the settings and the folders afresh."""

    def __init__(self, workspace: str, file: str, buffer: Buffer) -> None:
        self.buffer = buffer
        self._data = buffer.text.encode(errors="surrogatepass")
        run = Run(RULES, Request(workspace))
        self._job = job = run.job_for(file)
        model = read_model(job, self._data) if job else None
        self.found: list[Found] = check_model(job, model).found if job and model else []
        self._model = None if isinstance(model, Unreadable) else model
        self._fixed: dict[int, str | None] = {}
        run.report()
        own_paths = set(ancestors(run.discovery.locate(file)[1]))
        violations = [v for v in run.in_projects if v.path in own_paths]
        violations += [violation for violation, _ in self.found]
        self.diagnostics = [self.diagnostic(v) for v in sorted(violations, key=Violation.sort_key)]

    def diagnostic(self, violation: Violation) -> types.Diagnostic:
        line, start, end = violation.line, violation.column, violation.end_column
        if line and start and end:
            place = self.buffer.span(line - 1, start - 1, end - 1)
        else:
            place = self.buffer.first_line()
        return types.Diagnostic(
            place,
            printable(violation.message),
            _SEVERITIES[violation.severity],
            code=violation.rule,
            source=NAME,
        )

    def with_fix(self, fix: Fix) -> str | None:
        """The text after one fix. None if, as `--fix` would, we refuse the result."""
        if id(fix) not in self._fixed:
            self._fixed[id(fix)] = self._guarded(apply_edits(self.buffer.text, fix.edits))
        return self._fixed[id(fix)]

    def _guarded(self, text: str) -> str | None:
        if not self._job or not self._model:
            return None
        model = read_model(self._job, text.encode(), self._model.kind)
        return text if keeps_words(model, verbatim_words(self._model)) else None

    @cached_property
    def with_safe_fixes(self) -> FixedText:
        if self._job and any(fix and fix.safe for _, fix in self.found):
            return fix_text(self._job, self._data, unsafe=False)
        return FixedText(self._data)

    def definition(self, position: types.Position) -> types.Range | None:
        """The entry in the Sources list for the S-ID at `position`."""
        branch = self._model
        line, column = self.buffer.line_and_column(position)
        if not isinstance(branch, Branch) or line >= len(branch.document.line_starts):
            return None
        document = branch.document
        offset = document.line_starts[line] + column
        # In a range such as `[S1]-[S3]` the IDs between share the last one's span.
        for number, (start, end) in reversed([r for c in branch.citers for r in c.mentions]):
            if start <= offset < end and (source := branch.sources_by_number.get(number)):
                start, end = source.id_span
                line_start = document.line_at(start)[0]
                line = document.line_number(start) - 1
                return self.buffer.span(line, start - line_start, end - line_start)
        return None
