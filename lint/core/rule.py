"""What a rule is, and what it hands back: problems, with fixes as data."""

import sys
from collections.abc import Callable, Iterable
from functools import cache
from types import ModuleType
from typing import Any, Literal, NamedTuple

from research_lint.lint.core.spans import Span

Severity = Literal["error", "warning"]


class Edit(NamedTuple):
    span: Span
    text: str


class Move(NamedTuple):
    """Both paths are relative to the project's root."""

    source: str
    target: str


class Fix(NamedTuple):
    """Applied whole or not at all. Problems that one change fixes share one `Fix`."""

    edits: tuple[Edit, ...] = ()
    moves: tuple[Move, ...] = ()
    safe: bool = True
    restores: bool = False
    """It puts back verbatim text of an earlier version. No other fix may edit verbatim text."""


def replace(span: Span, text: str, *, safe: bool = True) -> Fix:
    return Fix((Edit(span, text),), safe=safe)


def insert(offset: int, text: str, *, safe: bool = True) -> Fix:
    return replace((offset, offset), text, safe=safe)


def move(source: str, target: str, *, safe: bool = True) -> Fix:
    return Fix(moves=(Move(source, target),), safe=safe)


class Problem(NamedTuple):
    """One thing a rule found, at a span of text or at a path.

    A baseline identifies a problem by the words of its line. Give `about` where those don't say
    what is at fault, as for a missing part: it is used instead, so it must never change.
    `doubtful` makes the problem a warning.
    """

    at: Span | str
    message: str
    fix: Fix | None = None
    about: str = ""
    doubtful: bool = False


class Rule(NamedTuple):
    """The rule's module loads on first use, which keeps start-up short."""

    id: str
    name: str
    subject: str
    """What it checks: a convention's name, `any`, `history`, `unreadable` or `suppressions`."""
    module_name: str
    severity: Severity = "error"
    command: str = "check"
    """The command that runs it: `check` or `verify`."""

    @property
    def module(self) -> ModuleType:
        return _imported(self.module_name)

    @property
    def check(self) -> Callable[[Any], Iterable[Problem]]:
        check: Callable[[Any], Iterable[Problem]] = _imported(self.module_name).check
        return check

    @property
    def page(self) -> str:
        return (self.module.__doc__ or "").strip()

    @property
    def summary(self) -> str:
        return self.page.partition("\n")[0]


@cache
def _imported(name: str) -> ModuleType:
    __import__(name)
    return sys.modules[name]


def rules_in(package: str, subject: str, command: str = "check") -> Callable[..., Rule]:
    """A function that declares the rules of `package`, each in a module named after the rule."""

    def rule(id: str, name: str, severity: Severity = "error", subject: str = subject) -> Rule:
        return Rule(id, name, subject, f"{package}.{name.replace('-', '_')}", severity, command)

    return rule
