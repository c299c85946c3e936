"""Quick fixes and fix-all, as the protocol's code actions."""

from collections.abc import Callable, Iterator

from lsprotocol import types

from research_lint.lint.core.terminal import printable
from research_lint.lint.engine.check import Found
from research_lint.lint.lsp.analysis import NAME, Analysis

QUICK_FIX = types.CodeActionKind.QuickFix.value
FIX_ALL = f"{types.CodeActionKind.SourceFixAll.value}.{NAME}"

# The guard parses the file once for each fix, and no menu is any use past this length.
_MOST_QUICK_FIXES = 20

Packer = Callable[[list[types.TextEdit]], types.WorkspaceEdit]


def code_actions(
    analysis: Analysis, params: types.CodeActionParams, pack: Packer
) -> tuple[list[types.CodeAction], str | None]:
    """The actions, and why fix-all is not among them if it failed."""
    context = params.context
    actions = list(_quick_fixes(analysis, params.range, pack)) if _wants(context, QUICK_FIX) else []
    # Editors ask unbidden at each move of the cursor, and fix-all takes several passes.
    is_unbidden = context.trigger_kind == types.CodeActionTriggerKind.Automatic and not context.only
    if is_unbidden or not _wants(context, FIX_ALL):
        return actions, None
    outcome = analysis.with_safe_fixes
    if outcome.fixed:
        edit = pack(analysis.buffer.edits_to(outcome.data.decode()))
        actions.append(types.CodeAction(f"{NAME}: apply all safe fixes", FIX_ALL, edit=edit))
    return actions, outcome.failure


def _wants(context: types.CodeActionContext, kind: str) -> bool:
    # Kinds nest: to ask for `source` is to ask for all that starts with it.
    return not context.only or any(f"{kind}.".startswith(asked + ".") for asked in context.only)


def _quick_fixes(
    analysis: Analysis, selection: types.Range, pack: Packer
) -> Iterator[types.CodeAction]:
    by_fix: dict[int, list[Found]] = {}
    for found in analysis.found:
        line = (found.violation.line or 1) - 1
        if found.fix and selection.start.line <= line <= selection.end.line:
            by_fix.setdefault(id(found.fix), []).append(found)
    for mended in list(by_fix.values())[:_MOST_QUICK_FIXES]:
        violation, fix = mended[0]
        if fix and (text := analysis.with_fix(fix)) is not None:
            label = "Fix" if fix.safe else "Unsafe fix for"
            yield types.CodeAction(
                f"{label} {violation.rule}: {printable(violation.message)}",
                QUICK_FIX,
                diagnostics=[analysis.diagnostic(found.violation) for found in mended],
                # An editor's "auto fix" applies a preferred action without asking.
                is_preferred=fix.safe,
                edit=pack(analysis.buffer.edits_to(text)),
            )
