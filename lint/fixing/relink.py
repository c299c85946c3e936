"""Updates relative Markdown links that a move would break."""

import os
import posixpath
import re
from collections.abc import Mapping
from urllib.parse import quote, unquote

from research_lint.lint.conventions.kinds import Unreadable
from research_lint.lint.core.errors import LimitError
from research_lint.lint.core.paths import join, parent
from research_lint.lint.core.rule import Edit
from research_lint.lint.engine.job import Job
from research_lint.lint.engine.load import read_model
from research_lint.lint.fixing.edits import apply_edits
from research_lint.lint.fixing.moves import relocate
from research_lint.lint.fixing.text import keeps_words, verbatim_words

_DESTINATION = re.compile(
    r"\](?:\(|(?P<definition>:))[ \t]*+(?:<(?P<angled>[^<>\r\n]+)>"
    r"|(?P<plain>(?:[^\s()\\]|\\.|\((?:[^\s()\\]|\\.){0,200}+\)){1,2000}+))"
    r"(?=[ \t]*+(?(definition)(?:[\r\n\"'(]|\Z)|[)\"'(]))"
)
_NOT_RELATIVE = re.compile(r"[A-Za-z][\w+.-]*:|//|[#?]")


def update_links(job: Job, data: bytes, origin: str, moves: Mapping[str, str]) -> bytes:
    """`data` with its links following the moves. It is now at `origin`, and ends at `job.path`."""
    try:
        text = data.decode()
    except UnicodeDecodeError:
        return data
    retarget = _Retargeter(job.root, origin, job.path, moves)
    if not any(retarget(link) for link in _DESTINATION.finditer(text)):
        return data
    from research_lint.lint.core.spans import holds
    from research_lint.lint.markdown.document import Document
    from research_lint.lint.markdown.inline import code_spans, mask

    model = read_model(job, data)
    if isinstance(model, Unreadable):
        return data
    try:
        document = model.document if model else Document(text)
    except LimitError:
        return data
    visible = mask(document.text, document.code)
    untouchable = [
        code_spans(visible, 0, len(visible)),
        document.code,
        model.verbatim() if model else [],
    ]
    edits = [
        Edit(link.span("angled" if link["angled"] else "plain"), target)
        for link in _DESTINATION.finditer(document.text, document.body[0])
        if not any(holds(spans, link.start()) for spans in untouchable)
        and _is_link(document.text, document.line_at(link.start())[0], link)
        and (target := retarget(link))
    ]
    updated = apply_edits(text, edits).encode()
    if model and not keeps_words(read_model(job, updated, model.kind), verbatim_words(model)):
        return data
    return updated


def _is_link(text: str, line_start: int, link: re.Match[str]) -> bool:
    if link["definition"]:
        return (
            re.compile(r" {0,3}\[[^^\]][^\]]*").fullmatch(text, line_start, link.start())
            is not None
        )
    return text[link.start() - 1] != "\\"


class _Retargeter:
    def __init__(self, root: str, origin: str, end: str, moves: Mapping[str, str]) -> None:
        self._root = root
        self._old_folder, self._new_folder = parent(origin), parent(end)
        self._moves = moves

    def __call__(self, link: re.Match[str]) -> str | None:
        """The new destination, or None if the link is to stay."""
        written = link["angled"] or link["plain"]
        if _NOT_RELATIVE.match(written):
            return None
        address = re.split("[#?]", written, maxsplit=1)[0]
        rest = written[len(address) :]
        # A folder's name may hold `?` or `#`, and writers don't escape them.
        if rest and not self._leads_somewhere(self._resolve(address, self._old_folder)):
            address = written.rpartition("#")[0] or written
            rest = written[len(address) :]
        old = self._resolve(address, self._old_folder)
        new = relocate(old, self._moves)
        # A link that leads nowhere is left alone. So a resumed run updates none twice.
        if new == self._resolve(address, self._new_folder) or not self._leads_somewhere(old):
            return None
        if address.startswith("/"):
            path = f"/{new}"
        else:
            path = posixpath.relpath(f"{self._root}/{new}", f"{self._root}/{self._new_folder}")
            path = f"./{path}" if address.startswith("./") and not path.startswith("../") else path
        unsafe = r"[%#?<>\\\0-\x1f]" if link["angled"] else r"[%#?<>\\\s():|\0-\x1f]"
        path = re.sub(f"{unsafe}|[\udc80-\udcff]", lambda match: quote(os.fsencode(match[0])), path)
        return path + ("/" if address.endswith("/") else "") + rest

    def _resolve(self, address: str, folder: str) -> str:
        path = unquote(re.sub(r"\\([^\w\s]|_)", r"\1", address).replace("&amp;", "&"))
        return posixpath.normpath(path.lstrip("/") if path.startswith("/") else join(folder, path))

    def _leads_somewhere(self, path: str) -> bool:
        """Before the moves, or after them, which is when a failed move's links are taken back."""
        return any(
            os.path.lexists(f"{self._root}/{p}") for p in (path, relocate(path, self._moves))
        )
