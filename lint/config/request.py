"""What a caller asks of a run."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from research_lint.lint.core.convention import Note, Registry

Subjects = Callable[[Note], tuple[Sequence[Any], bool]]
"""Gives the things in a note that some rules check, and whether all of them could be judged."""


class Request(NamedTuple):
    registry: Registry
    cwd: str
    """Absolute, with `/`. Paths come in and go out relative to it."""
    paths: Sequence[str] = ()
    texts: Mapping[str, bytes | None] = {}
    """Files to check in place of `paths`, as if they held these bytes. None means as on disk."""
    earlier: Mapping[str, bytes] = {}
    """Earlier versions of files in `texts`, for the rules whose subject is `history`."""
    select: Sequence[str] | None = None
    ignore: Sequence[str] = ()
    config: str | None = None
    more_globs: Mapping[str, Sequence[str]] = {}
    """Globs to add to settings, by key. They are relative to `cwd`."""
    baseline: str | None = None
    no_baseline: bool = False
    changed_since: str | None = None
    pre_commit: bool = False
    command: str = "check"
    """Only this command's rules run."""
    subjects: Mapping[str, Subjects] = {}
    """By name, the subjects of rules that the caller supplies, such as quotes for `verify`."""
    use_cache: bool = False
    use_workers: bool = False
    show_progress: bool = False
