"""The library API: check paths, check text and fix text, as the command does."""

import os
from collections.abc import Iterable
from typing import NamedTuple

from research_lint.lint.cli.registry import request_here
from research_lint.lint.config.request import Request
from research_lint.lint.core.errors import UsageError
from research_lint.lint.core.paths import posix
from research_lint.lint.core.violation import Checked, Report, Violation
from research_lint.lint.engine.run import check
from research_lint.lint.fixing.run import fix_data
from research_lint.lint.fixing.text import Choice

__all__ = [
    "Checked",
    "Fixed",
    "Report",
    "UsageError",
    "Violation",
    "check_paths",
    "check_text",
    "fix_text",
]

_Path = str | os.PathLike[str]


class Fixed(NamedTuple):
    text: str
    report: Report
    """`report.fixed` is what was fixed, and `report.violations` what is left."""


def check_paths(
    *paths: _Path,
    select: Iterable[str] | None = None,
    ignore: Iterable[str] = (),
    config: _Path | None = None,
) -> Report:
    """Check files and folders, or the current folder. A wrong call raises `UsageError`."""
    request = _request(select, ignore, config)._replace(paths=[os.fspath(path) for path in paths])
    return check(request)


def check_text(
    text: str,
    filename: _Path,
    *,
    select: Iterable[str] | None = None,
    ignore: Iterable[str] = (),
    config: _Path | None = None,
) -> Report:
    """Check `text` as the file `filename`, which need not exist."""
    texts = {os.fspath(filename): _encoded(text)}
    return check(_request(select, ignore, config)._replace(texts=texts))


def fix_text(
    text: str,
    filename: _Path,
    *,
    unsafe: bool = False,
    select: Iterable[str] | None = None,
    ignore: Iterable[str] = (),
    config: _Path | None = None,
) -> Fixed:
    """Fix `text` as the file `filename`. Nothing is written or moved."""
    request = _request(select, ignore, config)
    data, report = fix_data(request, os.fspath(filename), _encoded(text), Choice(unsafe))
    return Fixed(data.decode(errors="surrogatepass"), report)


def _encoded(text: str) -> bytes:
    return text.encode(errors="surrogatepass")


def _request(select: Iterable[str] | None, ignore: Iterable[str], config: _Path | None) -> Request:
    return request_here()._replace(
        select=None if select is None else _names(select),
        ignore=_names(ignore),
        config=None if config is None else posix(os.path.abspath(config)),
    )


def _names(names: Iterable[str]) -> list[str]:
    """A string is iterable too, and `"B1"` must not be read as `B` and `1`."""
    return names.replace(",", " ").split() if isinstance(names, str) else list(names)
