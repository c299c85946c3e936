"""Decides which file a reference's path names. Notes often shorten a path to its last parts."""

import posixpath
import re
from collections.abc import Collection
from typing import Literal, NamedTuple
from urllib.parse import unquote

from research_lint.lint.conventions.line_references.reader import Reference
from research_lint.lint.core.paths import base_name, composed, parent


class Resolved(NamedTuple):
    path: str
    start: Literal["root", "note", "anywhere"]
    """What the written path is relative to."""
    is_guess: bool = False


def cited_name(reference: Reference) -> str:
    return base_name(_written(reference))


def looks_like_a_path(reference: Reference) -> bool:
    """False for such text as `localhost:8080` and `node:18`."""
    return bool(re.search(r"/|\.[A-Za-z]", reference.target.path))


def named_in(text: str) -> set[str]:
    words = (word for word in re.findall(r"[\w./+$-]+", text) if "/" in word)
    return {re.sub(r"^(?:\.\.?/)+", "", word).rstrip(".") for word in words}


def resolve(
    reference: Reference, note: str, files: Collection[str], named: Collection[str]
) -> Resolved | None:
    """`named` has the paths that the note writes out somewhere, which settle a shortened one."""
    written, spellings = _written(reference), {composed(path): path for path in files}
    exact = [
        Resolved(posixpath.normpath(written.lstrip("/")), "root"),
        Resolved(posixpath.normpath(posixpath.join(composed(parent(note)), written)), "note"),
    ]
    if reference.is_link or written.startswith("./"):
        exact.reverse()
    if found := [one for one in exact if one.path in spellings]:
        # A bare `Cargo.toml` may be the one at the root, or short for any other.
        has_rival = found[0].path != found[-1].path or ("/" not in written and len(files) > 1)
        return Resolved(
            spellings[found[0].path], found[0].start, has_rival and not reference.is_link
        )
    if reference.is_link or not (looks_like_a_path(reference) or written[0].isupper()):
        return None
    paths = [path for key, path in spellings.items() if may_name(reference, key)]
    sure = [path for path in paths if path in named]
    return Resolved((sure or paths)[0], "anywhere", not sure) if len(sure or paths) == 1 else None


def may_name(reference: Reference, path: str) -> bool:
    """Whether the written path is the end of `path`, or is `path` on its writer's machine."""
    written = _written(reference)
    if written.startswith("/"):
        return written.endswith(f"/{path}") and "/" in path
    end = written.rpartition(".../")[2]
    return f"/{path}".endswith((f"/{end}", f" {end}"))


def rewritten(reference: Reference, note: str, old: Resolved, path: str) -> str:
    """How to write `path`, the new name of the file. Empty if the reference still names it."""
    if path == old.path or (old.start == "anywhere" and may_name(reference, composed(path))):
        return ""
    if old.start == "note":
        return posixpath.relpath(f"/{path}", f"/{parent(note)}")
    return f"/{path}" if old.start == "root" and reference.target.path[0] == "/" else path


def _written(reference: Reference) -> str:
    """Coding agents put `@` before a path."""
    path = reference.target.path
    return composed(unquote(path) if reference.is_link else path.removeprefix("@"))
