"""One version of an open file, checked once: its diagnostics, fixes and definitions."""

from functools import cached_property

from lsprotocol import types

from research_lint.lint.config.request import Request
from research_lint.lint.core.paths import ancestors
from research_lint.lint.core.terminal import printable
from research_lint.lint.core.violation import Report, Violation
from research_lint.lint.engine.load import readable
from research_lint.lint.engine.run import open_projects, project_report
from research_lint.lint.fixing.run import fix_data
from research_lint.lint.fixing.text import Choice, key
from research_lint.lint.lsp.buffer import Buffer

NAME = "research-lint"
_SEVERITIES = {
    "error": types.DiagnosticSeverity.Error,
    "warning": types.DiagnosticSeverity.Warning,
}


class Analysis:
    """Each one reads the settings and the folders afresh."""

    def __init__(self, request: Request, name: str, buffer: Buffer) -> None:
        self.buffer = buffer
        self._request, self._name = request, name
        self._data = buffer.text.encode(errors="surrogatepass")
        ((scope, checker),) = open_projects(request._replace(texts={name: self._data}))
        self._model, files = None, {}
        for path in scope.markdown_files():
            loaded = checker.load(file := checker.file(path))
            files[path] = checker.report(file, loaded, checker.violations(file, loaded))
            self._model = readable(loaded)
        own_paths = set(ancestors(scope.named[0]))
        found = (v for v in project_report(scope, checker, files).violations if v.path in own_paths)
        self.violations = sorted(found, key=Violation.sort_key)
        self.diagnostics = list(map(self.diagnostic, self.violations))
        self._fixed: dict[int, tuple[str, Report]] = {}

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

    def with_fix(self, violation: Violation) -> tuple[str, Report]:
        """The text after this violation's fix. The report's `fixed` is empty if it was refused."""
        if id(violation) not in self._fixed:
            self._fixed[id(violation)] = self._fix(Choice(True, (key(violation), violation.line)))
        return self._fixed[id(violation)]

    @cached_property
    def with_safe_fixes(self) -> tuple[str, Report] | None:
        has_any = any(violation.line and violation.fix == "safe" for violation in self.violations)
        return self._fix(Choice()) if has_any else None

    def _fix(self, choice: Choice) -> tuple[str, Report]:
        data, report = fix_data(self._request, self._name, self._data, choice)
        return data.decode(errors="surrogatepass"), report

    def definition(self, position: types.Position) -> types.Range | None:
        line, column = self.buffer.line_and_column(position)
        if not self._model or line >= len(self._model.document.line_starts):
            return None
        document = self._model.document
        if not (span := self._model.definition(document.line_starts[line] + column)):
            return None
        line_start, line = document.line_at(span[0])[0], document.line_number(span[0]) - 1
        return self.buffer.span(line, span[0] - line_start, span[1] - line_start)
