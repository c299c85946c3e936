"""Rules out other people's files with as few imports as will do: this runs around every write."""

from research_lint.lint.conventions.branch import marks
from research_lint.lint.conventions.log.marks import may_be_log
from research_lint.lint.conventions.storage.names import INIT_FILES, ROOT, SECTION_FILES
from research_lint.lint.core.paths import is_markdown


def may_be_ours(cwd: str, file: str) -> bool:
    if f"/{ROOT}/" in file.lower():
        return True
    if not is_markdown(file):
        return False
    # Outside a tree, the path rules know research by these names alone.
    if file.rpartition("/")[2] in (*SECTION_FILES, *INIT_FILES) or marks.is_branch_by_path(file):
        return True
    return _has_our_marks(file) or _is_named_by_settings(cwd, file)


def _has_our_marks(file: str) -> bool:
    from research_lint.lint.core.io import read_bytes

    try:
        data = read_bytes(file)
    except OSError:
        return False
    return may_be_log(data) or marks.may_be_branch(data)


def _is_named_by_settings(cwd: str, file: str) -> bool:
    from research_lint.lint.config.profile import Planner
    from research_lint.lint.config.request import Request
    from research_lint.lint.core.paths import posix
    from research_lint.lint.project.discovery import Discovery
    from research_lint.rules import RULES

    scope, path = Discovery(posix(cwd), RULES).locate(file)
    planner = Planner(RULES, Request(posix(cwd), no_baseline=True))
    return planner.job(scope.project, path).profile.kind is not None
