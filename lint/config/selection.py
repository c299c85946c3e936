"""Turns IDs, names and family letters into rules."""

from collections.abc import Iterable, Sequence

from research_lint.lint.core.errors import UsageError
from research_lint.lint.core.messages import suggestion
from research_lint.lint.core.rule import Rule


def rules_named(name: str, rules: Sequence[Rule]) -> frozenset[str]:
    """The IDs that `name` stands for. Empty if it is unknown."""
    upper = name.upper()
    return frozenset(
        rule.id for rule in rules if upper in (rule.id, rule.id[0], rule.name.upper(), "ALL")
    )


def resolve(names: Iterable[str], rules: Sequence[Rule], option: str = "") -> frozenset[str]:
    """An unknown name raises UsageError if it came from an `option`, and else ValueError."""
    ids: set[str] = set()
    for name in names:
        if not (named := rules_named(name, rules)):
            known = [spelling for rule in rules for spelling in (rule.id, rule.name)]
            hint = suggestion(name.upper() if len(name) < 5 else name.lower(), known)
            message = f"unknown rule `{name}`.{hint} `research-lint rule` lists them"
            raise UsageError(f"{option}: {message}") if option else ValueError(f"has the {message}")
        ids |= named
    return frozenset(ids)
