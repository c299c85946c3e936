"""Quick fixes and fix-all, as the protocol's code actions."""

from collections.abc import Callable

from lsprotocol import types

from research_lint.lint.core.terminal import printable
from research_lint.lint.core.violation import Violation
from research_lint.lint.lsp.analysis import NAME, Analysis

QUICK_FIX = types.CodeActionKind.QuickFix.value
FIX_ALL = f"{types.CodeActionKind.SourceFixAll.value}.{NAME}"

# The guard parses the file once for each fix, and no menu is any use past this length.
_MOST_QUICK_FIXES = 20

Packer = Callable[[list[types.TextEdit]], types.WorkspaceEdit]


def code_actions(
    analysis: Analysis, params: types.CodeActionParams, pack: Packer
) -> tuple[list[types.CodeAction], str | None]:
    """The actions, and why a fix is not among them, if one failed."""
    context = params.context
    actions, failures = [], list[str]()
    for found in _fixable(analysis, params.range) if _wants(context, QUICK_FIX) else ():
        text, report = analysis.with_fix(found[0])
        failures += report.failures
        if report.fixed:
            actions.append(_quick_fix(analysis, found, pack(analysis.buffer.edits_to(text))))
    # Editors ask on their own at each move of the cursor, and fix-all takes several passes.
    if context.trigger_kind == types.CodeActionTriggerKind.Automatic and not context.only:
        return actions, None
    if _wants(context, FIX_ALL) and analysis.with_safe_fixes:
        text, report = analysis.with_safe_fixes
        failures += report.failures
        if report.fixed:
            edit = pack(analysis.buffer.edits_to(text))
            actions.append(types.CodeAction(f"{NAME}: apply all safe fixes", FIX_ALL, edit=edit))
    return actions, next(iter(failures), None)


def _wants(context: types.CodeActionContext, kind: str) -> bool:
    # Kinds nest: to ask for `source` is to ask for all that starts with it.
    return not context.only or any(f"{kind}.".startswith(asked + ".") for asked in context.only)


def _fixable(analysis: Analysis, selection: types.Range) -> list[list[Violation]]:
    """The violations on the selected lines, grouped by the fix that they share."""
    by_fix: dict[int, list[Violation]] = {}
    for violation in analysis.violations:
        line = (violation.line or 0) - 1
        if violation.change and selection.start.line <= line <= selection.end.line:
            by_fix.setdefault(id(violation.change), []).append(violation)
    return list(by_fix.values())[:_MOST_QUICK_FIXES]


def _quick_fix(
    analysis: Analysis, found: list[Violation], edit: types.WorkspaceEdit
) -> types.CodeAction:
    is_safe = found[0].fix == "safe"
    return types.CodeAction(
        f"{'Fix' if is_safe else 'Unsafe fix for'} {found[0].rule}: {printable(found[0].message)}",
        QUICK_FIX,
        diagnostics=list(map(analysis.diagnostic, found)),
        # An editor's "auto fix" applies a preferred action without asking.
        is_preferred=is_safe,
        edit=edit,
    )
