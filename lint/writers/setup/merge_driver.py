"""Makes `research-lint merge` git's merge driver for Markdown."""

import re
import shlex

from research_lint.lint.core.paths import posix
from research_lint.lint.project import git
from research_lint.lint.writers.setup.plan import Plan

_KEY = "merge.research-lint"
_IF_INSTALLED = "if command -v"


def add_merge_driver(plan: Plan, command: str) -> None:
    """`command` is absolute, since git may run without the PATH of this shell."""
    plan.edit(".gitattributes", "merge Markdown with research-lint", _with_attribute)
    word = shlex.quote(posix(command)).replace("%", "%%")
    # A driver that can't start leaves our side in the file, with no sign of theirs.
    driver = (
        f"{_IF_INSTALLED} {word} >/dev/null; then {word} merge --driver %O %A %B %P; "
        "else git merge-file -L ours -L base -L theirs %A %O %B; fi"
    )
    current = git.run(plan.root, "config", f"{_KEY}.driver", ok=(0, 1)).strip()
    if not current:
        plan.git_config[f"{_KEY}.name"] = "research-lint: keep both sides' additions to notes"
    is_users_own = current and not current.startswith(_IF_INSTALLED)
    if current != driver and not is_users_own:
        plan.git_config[f"{_KEY}.driver"] = driver


def _with_attribute(text: str) -> str:
    if re.search(r"(?m)^[^#\n]*\smerge=research-lint\b", text):
        return text
    # Later lines win, so a driver that the user chose for some file stays in force.
    return f"*.md merge=research-lint\n{text}"
