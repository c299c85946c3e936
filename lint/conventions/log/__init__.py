"""The Q&A log: a title, a context table, then numbered prompts and answers."""

import os

from research_lint.lint.conventions.log.marks import may_be_log
from research_lint.lint.core.convention import Convention, File, Model
from research_lint.lint.core.paths import base_name, is_markdown
from research_lint.lint.core.setting import globs_setting
from research_lint.lint.core.violation import Noun


def _read(file: File, text: str, is_known: bool) -> Model | None:
    from research_lint.lint.conventions.log.reader import read_if_log

    # A log's title can match only one name, so a symlink goes by its target's name.
    path = f"{file.project.root}/{file.path}"
    target = os.path.basename(os.path.realpath(path)) if os.path.islink(path) else ""
    return read_if_log(text, target if is_markdown(target) else base_name(path), is_known)


def _matches_path(file: File) -> bool:
    return file.is_named_by("logs") and not file.is_named_by("branches")


LOG = Convention(
    "log",
    Noun("logs", "log"),
    _read,
    _matches_path,
    may_be_log,
    settings=(globs_setting("logs", "These files are Q&A logs, whatever they hold."),),
)
