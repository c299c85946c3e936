"""Appends to a log under a lock, and reads the result back before it writes."""

import contextlib
import os
from collections.abc import Iterator

from filelock import FileLock, Timeout

from research_lint.lint.conventions.kinds import Unreadable
from research_lint.lint.conventions.log import writing
from research_lint.lint.conventions.log.model import PREVIOUS_HEADING, Log
from research_lint.lint.conventions.log.reader import is_log
from research_lint.lint.conventions.log.submission import Context, Exchange
from research_lint.lint.core import limits
from research_lint.lint.core.errors import LimitError, UsageError, reason
from research_lint.lint.core.io import LOCK_SUFFIX, read_bytes, write_atomically
from research_lint.lint.engine.job import Job
from research_lint.lint.engine.load import read_model
from research_lint.lint.fixing.edits import apply_edits
from research_lint.lint.fixing.text import verbatim_words
from research_lint.lint.markdown.document import normalise

_LOCK_SECONDS = 120


def append_to_log(job: Job, name: str, submission: Exchange | Context) -> tuple[str, list[str]]:
    """What was added, and remarks on how. On any failure the file is left as it was."""
    path = os.path.realpath(job.absolute)
    try:
        os.makedirs(os.path.dirname(path), exist_ok=True)
        with _locked(path):
            old = read_bytes(path) if os.path.exists(path) else None
            new, added, remarks = _appended(job, os.path.basename(path), old or b"", submission)
            write_atomically(path, new, expected=old)
    except Timeout as error:
        raise UsageError(f"can't add to {name}: another writer holds its lock") from error
    except OSError as error:
        raise UsageError(f"can't add to {name}: {reason(error)}") from error
    except (UsageError, LimitError) as error:
        raise UsageError(f"can't add to {name}: {error}") from error
    return added, remarks


@contextlib.contextmanager
def _locked(path: str) -> Iterator[None]:
    """The lock lies beside the log, where every writer finds it whatever its user or container."""
    folder, name = os.path.split(path)
    lock_path = os.path.join(folder, f".{name[:200]}{LOCK_SUFFIX}")
    with FileLock(lock_path, timeout=_LOCK_SECONDS):
        try:
            yield
        finally:
            # filelock makes a waiter that gets the lock on a removed file try again.
            with contextlib.suppress(OSError):
                os.unlink(lock_path)


def _appended(
    job: Job, file_name: str, data: bytes, submission: Exchange | Context
) -> tuple[bytes, str, list[str]]:
    remarks = []
    model = _readable(job, data)
    if not isinstance(model, Log) or not is_log(model.document):
        if not file_name.isprintable():
            raise UsageError("its name can't stand in a title")
        if normalise(text := data.decode()).strip():
            remarks.append(f"It was no log, so all that it held is now under {PREVIOUS_HEADING}.")
        data = writing.new_log(file_name, text if remarks else "").encode()
        model = _readable(job, data)
    if not isinstance(model, Log):
        raise UsageError("a file at that path is a branch, not a log")
    words = verbatim_words(model)
    if isinstance(submission, Context):
        edit, number = writing.row_edit(model, submission.source)
        added, stored = f"context URL #{number}", None
    else:
        if model.hidden:
            line = model.document.line_number(model.hidden.block.start)
            raise UsageError(
                f"the block that line {line} leaves open would hide the entry. Close it first"
            )
        number = writing.next_number(model)
        added, stored = f"Q{number}", writing.as_stored(submission, number)
        edit = writing.entry_edit(model, stored)
        for part, given, kept in zip(Exchange._fields, submission, stored, strict=True):
            if given != kept:
                remarks.append(
                    f"The {part} would have read as the log's structure, so it is inside a code"
                    " fence."
                )
        has_previous_words = model.previous_content and not model.document.is_blank(
            *model.previous_content
        )
        place = len(words) - bool(has_previous_words)
        words[place:place] = [normalise(f"\n{text}").strip() for text in stored]
    del model
    new = apply_edits(data.decode(), [edit]).encode()
    after = _readable(job, new)
    if (
        not isinstance(after, Log)
        or verbatim_words(after) != words
        or (stored and not writing.ends_with(after, stored))
    ):
        raise UsageError(
            "the entry would not read back as it was given. Run research-lint on the file, and mend"
            " it first"
        )
    return new, added, remarks


def _readable(job: Job, data: bytes) -> object:
    if len(data) > limits.FILE_BYTES:
        raise UsageError(f"a log holds at most {limits.FILE_BYTES >> 20} MiB. Start another")
    model = read_model(job, data)
    if isinstance(model, Unreadable):
        raise UsageError(model.reason)
    return model
