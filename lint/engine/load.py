"""From a file's bytes to its model: recognise it, then parse it once."""

import os
from functools import lru_cache
from typing import TYPE_CHECKING

from research_lint.lint.conventions.branch import marks
from research_lint.lint.conventions.kinds import Kind, Unreadable
from research_lint.lint.conventions.log.marks import may_be_log
from research_lint.lint.conventions.storage.names import ROOT
from research_lint.lint.core import limits
from research_lint.lint.core.errors import LimitError, reason
from research_lint.lint.core.io import read_bytes, stamp
from research_lint.lint.core.paths import base_name, is_markdown
from research_lint.lint.engine.job import Job

if TYPE_CHECKING:
    from research_lint.lint.conventions.branch.model import Branch
    from research_lint.lint.conventions.log.model import Log


def _cannot_open(job: Job, error: OSError) -> Unreadable:
    is_ours = _kind_by_path(job) is not None or f"/{ROOT}/" in f"/{job.path}"
    is_dangling = isinstance(error, FileNotFoundError) and os.path.islink(job.absolute)
    cause = "it is a symlink to nothing" if is_dangling else reason(error)
    return Unreadable(job.path, f"can't be opened: {cause}", is_ours)


def read_file(job: Job) -> "Log | Branch | Unreadable | None":
    try:
        data = read_bytes(job.absolute)
    except OSError as error:
        return _cannot_open(job, error)
    return read_model(job, data)


def read_model(
    job: Job, data: bytes, kind: Kind | None = None
) -> "Log | Branch | Unreadable | None":
    """None for a file that isn't ours. A given `kind` is taken as it is."""
    kind = kind or _kind_by_path(job)
    may_be_branch = not kind and marks.may_be_branch(data) and _may_be_branch_name(job.path)
    may_be_ours = bool(kind or may_be_branch or may_be_log(data))
    if len(data) > limits.FILE_BYTES:
        too_big = f"the file is larger than {limits.FILE_BYTES >> 20} MiB: split it"
        return Unreadable(job.path, too_big, True) if may_be_ours else None
    try:
        text, undecodable = data.decode() if may_be_ours or not data.isascii() else "", None
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        undecodable = f"not UTF-8 (byte 0x{data[error.start]:02x} on line {line}): save it as UTF-8"
        text = data.decode(errors="replace")
    try:
        model = _parse(job, text, kind, may_be_branch) if may_be_ours else None
    except LimitError as error:
        return Unreadable(job.path, str(error), True)
    if undecodable:
        return Unreadable(job.path, undecodable, model is not None)
    if model and (marker := model.document.merge_marker()):
        message = "unresolved merge markers: keep one side, and remove the marker lines"
        return Unreadable(marker, message, True, model.document)
    return model


def _may_be_branch_name(path: str) -> bool:
    return base_name(path) not in (marks.PLAN, marks.SOURCE_INDEX)


def _kind_by_path(job: Job) -> Kind | None:
    if job.profile.kind == "branch" and not _may_be_branch_name(job.path):
        return None
    return job.profile.kind or ("branch" if marks.is_branch_by_path(job.path) else None)


def _parse(job: Job, text: str, kind: Kind | None, may_be_branch: bool) -> "Log | Branch | None":
    from research_lint.lint.conventions.log.reader import read_if_log

    if kind == "branch" or may_be_branch:
        from research_lint.lint.conventions.branch.reader import read_if_branch

        if branch := read_if_branch(text, bool(kind), job.profile.kind == "branch"):
            branch.primary_types = job.profile.primary_types
            if job.source_index:
                path = f"{job.root}/{job.source_index}"
                branch.source_index = _source_index(path, stamp(path))
        if branch or kind:
            return branch
    target = base_name(os.path.realpath(job.absolute)) if os.path.islink(job.absolute) else ""
    return read_if_log(text, target if is_markdown(target) else base_name(job.path), bool(kind))


@lru_cache(maxsize=4)
def _source_index(path: str, _stamp: object) -> str | None:
    try:
        return read_bytes(path).decode()
    except (OSError, UnicodeDecodeError):
        return None  # It gets its own E1.
