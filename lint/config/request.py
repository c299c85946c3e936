"""What a caller asks of a run."""

from collections.abc import Sequence
from typing import NamedTuple


class Request(NamedTuple):
    cwd: str
    """Absolute, with `/`. Paths come in and go out relative to it."""
    paths: Sequence[str] = ()
    select: Sequence[str] | None = None
    ignore: Sequence[str] = ()
    config: str | None = None
    baseline: str | None = None
    no_baseline: bool = False
    changed_since: str | None = None
    pre_commit: bool = False
    use_cache: bool = False
    use_workers: bool = False
    show_progress: bool = False
