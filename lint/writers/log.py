"""Appends to a log under its lock, and reads the result back before it writes."""

import os

from research_lint.lint.config.request import Request
from research_lint.lint.conventions.log import writing
from research_lint.lint.conventions.log.model import PREVIOUS_HEADING, Log
from research_lint.lint.conventions.log.reader import is_log
from research_lint.lint.conventions.log.submission import Context, Exchange
from research_lint.lint.core import limits
from research_lint.lint.core.convention import File, Model, Unreadable
from research_lint.lint.core.errors import LimitError, UsageError, reason
from research_lint.lint.core.io import locked, read_bytes, write_atomically
from research_lint.lint.engine.load import Loader
from research_lint.lint.fixing.guard import guarded, texts_at
from research_lint.lint.markdown.document import normalise
from research_lint.lint.project.discovery import Projects


def append_to_log(
    request: Request, name: str, submission: Exchange | Context
) -> tuple[str, list[str]]:
    """What was added, and remarks on how. On any failure the file is left as it was."""
    scope, path = Projects(request).add_text(name, None)
    loader = Loader(scope.project)
    real_path = os.path.realpath(scope.project.absolute(path))
    try:
        os.makedirs(os.path.dirname(real_path), exist_ok=True)
        with locked(real_path):
            old = read_bytes(real_path) if os.path.exists(real_path) else None
            file, file_name = loader.file(path), os.path.basename(real_path)
            data, log, remarks = _as_log(loader, file, file_name, old or b"")
            new, added = _appended(loader, file, (data, log), submission, remarks)
            write_atomically(real_path, new, expected=old)
    except OSError as error:
        raise UsageError(f"can't add to {name}: {reason(error)}") from error
    except (UsageError, LimitError) as error:
        raise UsageError(f"can't add to {name}: {error}") from error
    return added, remarks


def _as_log(
    loader: Loader, file: File, file_name: str, data: bytes
) -> tuple[bytes, Log, list[str]]:
    """A file that is no log becomes one, with all that it held kept at the end."""
    remarks = []
    model = _read(loader, file, data)
    if not isinstance(model, Log) or not is_log(model.document, model.file_name):
        if not file_name.isprintable():
            raise UsageError("its name can't stand in a title")
        if normalise(text := data.decode()).strip():
            remarks.append(f"It was no log, so all that it held is now under {PREVIOUS_HEADING}.")
        data = writing.new_log(file_name, text if remarks else "").encode()
        model = _read(loader, file, data)
    if not isinstance(model, Log):
        raise UsageError("by its path or the settings, that file is a note of another kind")
    return data, model, remarks


def _appended(
    loader: Loader,
    file: File,
    before: tuple[bytes, Log],
    submission: Exchange | Context,
    remarks: list[str],
) -> tuple[bytes, str]:
    data, log = before
    words = texts_at(log, log.verbatim())
    if isinstance(submission, Context):
        edit, number = writing.row_edit(log, submission.source)
        added, stored = f"context URL #{number}", None
    else:
        if log.hidden:
            line = log.document.line_number(log.hidden.block.start)
            raise UsageError(
                f"the block that line {line} leaves open would hide the entry. Close it first"
            )
        number = writing.next_number(log)
        added, stored = f"Q{number}", writing.as_stored(submission, number)
        edit = writing.entry_edit(log, stored)
        remarks += (
            f"The {part} would have read as the log's structure, so it is inside a code fence."
            for part, given, kept in zip(Exchange._fields, submission, stored, strict=True)
            if given != kept
        )
        place = len(words) - len(texts_at(log, filter(None, [log.previous_content])))
        words[place:place] = [normalise(f"\n{text}").strip() for text in stored]
    if len(data) + len(edit.text.encode()) > limits.FILE_BYTES:
        raise UsageError(f"a log holds at most {limits.FILE_BYTES >> 20} MiB. Start another")
    new, after = guarded(loader, file, before, [edit], expected=words) or (data, None)
    if not isinstance(after, Log) or (stored and not writing.ends_with(after, stored)):
        raise UsageError(
            "the entry would not read back as it was given. Run research-lint on the file, and fix"
            " what it reports first"
        )
    return new, added


def _read(loader: Loader, file: File, data: bytes) -> Model | None:
    if len(data) > limits.FILE_BYTES:
        raise UsageError(f"a log holds at most {limits.FILE_BYTES >> 20} MiB. Start another")
    model = loader.parse(file, data)
    if isinstance(model, Unreadable):
        raise UsageError(model.reason)
    return model
